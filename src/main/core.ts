/** Everything but the window. The desktop app and `interlock serve` both run this. */
import { resolve } from 'node:path';
import { Registry } from './agents/registry.ts';
import type { Services } from './gateway/route.ts';
import { listen } from './gateway/server.ts';
import { Queues } from './orchestration/queue/queues.ts';
import { claimDataDir } from './store/claim.ts';
import { EventLog } from './store/event-log.ts';
import { Store } from './store/store.ts';

export interface Core extends Services {
  readonly store: Store;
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
  const store = openStore(dataDir, claim);
  if (store.notice) console.error(`interlock: ${store.notice}`);
  const events = new EventLog(dataDir);
  const gateway = await listen(dataDir);
  const agents = new Registry({ appRoot, dataDir, env, gatewayUrl: gateway.url, events, store });
  const services: Services = { agents, events, queues: new Queues(store, agents, events) };
  await agents.restore();
  gateway.serve(services);

  let closed: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    services.queues.stop();
    await agents.shutDown();
    await gateway.close();
    store.close();
    claim.release();
  };
  return { ...services, store, url: gateway.url, close: () => (closed ??= close()) };
}

function openStore(dataDir: string, claim: { release(): void }): Store {
  try {
    return new Store(dataDir);
  } catch (error) {
    claim.release();
    throw error;
  }
}
