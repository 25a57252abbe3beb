/** Says that something is on another machine, and how the link to that stands. */
import { Circle, CircleX, Download, KeyRound, LoaderCircle, Server, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostOf } from '../../shared/host-names.ts';
import type { HostState, HostView } from '../../shared/hosts.ts';
import { type Look, Mark } from '../controls/mark.tsx';

const LOOKS: Record<HostState, Look> = {
  connecting: { word: 'Connecting', Shape: LoaderCircle, tone: 'working' },
  connected: { word: 'Connected', Shape: Circle, tone: 'ready' },
  unreachable: { word: 'Unreachable', Shape: Unplug, tone: 'bad' },
  needs_sign_in: { word: 'Sign in', Shape: KeyRound, tone: 'attention' },
  needs_install: { word: 'Needs install', Shape: Download, tone: 'attention' },
  installing: { word: 'Installing', Shape: LoaderCircle, tone: 'working' },
  failed: { word: 'Failed', Shape: CircleX, tone: 'bad' },
  disconnected: { word: 'Disconnected', Shape: Unplug },
};

export function HostMark({ host }: { host: HostView }): ReactNode {
  return <Mark {...LOOKS[host.question ? 'needs_sign_in' : host.state]} />;
}

/** Nothing for a pane or a folder of this machine. */
export function HostTag({ of }: { of: string }): ReactNode {
  const host = hostOf(of);
  return (
    host && (
      <span className="host-tag" title={`On ${host}`}>
        <Server />
        <span>{host}</span>
      </span>
    )
  );
}
