/** Which core a command talks to: this machine's, or with `--host` another's. */
import { type Client, connectHere } from './client.ts';
import type { HostClient } from './host-client.ts';
import type { CommonOptions } from './options.ts';

/** A command has one link, so that ssh asks its questions once. The code for it is loaded only when it is needed. */
let far: Promise<HostClient> | undefined;

export function connect({ host, dataDir }: CommonOptions): Client {
  if (host === undefined) return connectHere(dataDir);
  far ??= import('./host-client.ts').then(({ HostClient }) => new HostClient(host));
  const client = far;
  return {
    call: async (name, input, signal) => (await client).call(name, input, signal),
    subscribe: async (after, signal) => (await client).subscribe(after, signal),
  };
}

/** Call once the command is over. */
export async function disconnect(): Promise<void> {
  (await far)?.close();
}
