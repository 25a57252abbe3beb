import { Server } from 'lucide-react';
import type { HostView } from '../../shared/hosts.ts';
import type { Actions } from '../app/actions.ts';
import { request } from '../app/bridge.ts';
import { complain } from '../app/toast.tsx';
import { openPalette } from '../palette/pages.ts';

export function chooseHost(): void {
  openPalette({ name: 'hosts' });
}

/** Shows the host's page, and begins to connect unless that is under way or waits for the user there. */
export function connectTo(host: string, state?: HostView['state']): void {
  const isUnderWay = state && ['connecting', 'connected', 'needs_install', 'installing'].includes(state);
  const connecting = isUnderWay ? Promise.resolve() : request('hosts.connect', { host });
  connecting.then(() => openPalette({ name: 'host', host }), complain);
}

export const HOST_ACTIONS = { connect: { icon: Server, action: () => chooseHost } } satisfies Actions;
