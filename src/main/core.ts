/** Everything but the window. The desktop app and `interlock serve` both run this. */
import { resolve } from 'node:path';
import { Registry } from './agents/registry.ts';
import type { Services } from './gateway/route.ts';
import { listen } from './gateway/server.ts';
import { claimDataDir } from './store/claim.ts';
import { EventLog } from './store/event-log.ts';

export interface Core extends Services {
  readonly url: string;
  /** Ends every pane, and frees the data folder. */
  close(): Promise<void>;
}

export interface CoreOptions {
  readonly dataDir: string;
  /** The folder that holds `bin`, `out` and `resources`. */
  readonly appRoot: string;
  /** What panes inherit. */
  readonly env?: NodeJS.ProcessEnv;
}

export async function startCore({ appRoot, env = process.env, ...options }: CoreOptions): Promise<Core> {
  const dataDir = resolve(options.dataDir);
  const claim = claimDataDir(dataDir);
  const events = new EventLog(dataDir);
  const gateway = await listen(dataDir);
  const agents = new Registry({ appRoot, dataDir, env, gatewayUrl: gateway.url, events });
  gateway.serve({ agents, events });

  let closed: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    await agents.shutDown();
    await gateway.close();
    claim.release();
  };
  return { agents, events, url: gateway.url, close: () => (closed ??= close()) };
}
