/** Everything but the window. The desktop app and `interlock serve` both run this. */
import { resolve } from 'node:path';
import { Registry } from './agents/registry.ts';
import { listen } from './gateway/server.ts';
import { gitIn } from './orchestration/git.ts';
import { Queues } from './orchestration/queue/queues.ts';
import type { Services } from './orchestration/services.ts';
import { Worktrees } from './orchestration/worktrees.ts';
import { PROVIDERS } from './providers/registry.ts';
import { SettingsFile } from './settings/file.ts';
import { claimDataDir } from './store/claim.ts';
import { EventLog } from './store/event-log.ts';
import { Store } from './store/store.ts';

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
  const store = openStore(dataDir, claim);
  if (store.notice) console.error(`interlock: ${store.notice}`);
  const settings = new SettingsFile(dataDir, { platform: process.platform, profiles: PROVIDERS.map(({ id }) => id) });
  const events = new EventLog(dataDir);
  const gateway = await listen(dataDir);
  const agents = new Registry({ appRoot, dataDir, env, gatewayUrl: gateway.url, events, settings, store });
  const queues = new Queues(store, agents, events);
  const git = gitIn(agents.starter.environment);
  const worktrees = new Worktrees(store, dataDir, git);
  const services: Services = { store, settings, events, agents, git, worktrees, queues };
  await agents.restore();
  gateway.serve(services);

  let closed: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    queues.stop();
    await agents.shutDown();
    await gateway.close();
    settings.close();
    store.close();
    claim.release();
  };
  return { ...services, url: gateway.url, close: () => (closed ??= close()) };
}

function openStore(dataDir: string, claim: { release(): void }): Store {
  try {
    return new Store(dataDir);
  } catch (error) {
    claim.release();
    throw error;
  }
}
