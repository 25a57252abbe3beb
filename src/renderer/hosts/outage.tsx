/** What a pane shows while its host cannot be reached. */
import { Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeOutage, type HostState } from '../../shared/hosts.ts';
import { connectTo } from './commands.ts';
import { useOutage } from './store.ts';

const WAYS_ON: Partial<Record<HostState, string>> = {
  unreachable: 'Try now',
  needs_sign_in: 'Sign in',
  needs_install: 'Install…',
  failed: 'Try again',
  disconnected: 'Connect',
};

/** Over the pane's last screen, or in place of a pane that has not been seen since the window opened. */
export function Outage({ pane, isBlank = false }: { pane: string; isBlank?: boolean }): ReactNode {
  const host = useOutage(pane);
  if (!host) return null;
  const { name, state, detail } = host;
  const meanwhile = `Its agents go on.${isBlank ? '' : ' What you type here is dropped.'}`;
  return (
    <section className="outage" aria-label="Link" data-blank={isBlank}>
      <Unplug />
      <p role="status" title={detail ?? undefined}>
        <strong>{state === 'connecting' ? `Connecting to ${name}…` : describeOutage(host)}</strong>{' '}
        <span>{state === 'disconnected' && detail ? detail : meanwhile}</span>
      </p>
      <button
        type="button"
        className="button"
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => connectTo(name, state)}
      >
        {WAYS_ON[state] ?? 'Show'}
      </button>
    </section>
  );
}
