/** Everything but the window. The desktop app and `interlock serve` both run this. */

import { resolve } from 'node:path';
import type { Clock } from '../shared/clock.ts';
import { Registry } from './agents/registry.ts';
import { listen } from './gateway/server.ts';
import { gitIn } from './orchestration/git.ts';
import { Mail } from './orchestration/mail/mail.ts';
import { MailNotifier } from './orchestration/mail/notifier.ts';
import { Queues } from './orchestration/queue/queues.ts';
import { Receipts } from './orchestration/receipts.ts';
import { Recipes } from './orchestration/recipes/recipes.ts';
import { Reminders } from './orchestration/reminders/reminders.ts';
import type { Services } from './orchestration/services.ts';
import { Tasks } from './orchestration/tasks/tasks.ts';
import { wallClock } from './orchestration/timetable.ts';
import { Worktrees } from './orchestration/worktrees.ts';
import { PROVIDERS } from './providers/registry.ts';
import { SettingsFile } from './settings/file.ts';
import { claimDataDir } from './store/claim.ts';
import { EventLog } from './store/event-log.ts';
import { clearLeftovers } from './store/leftovers.ts';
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
  /** What reminders and mail take the date from. */
  readonly calendar?: Clock;
  /** Leaves the processor to a window: the gateway's routes load once this resolves, unless a request comes first. */
  readonly loadRoutesAfter?: Promise<void>;
}

export async function startCore({
  appRoot,
  env = process.env,
  calendar = wallClock,
  loadRoutesAfter,
  ...options
}: CoreOptions): Promise<Core> {
  const dataDir = resolve(options.dataDir);
  // Closed in reverse order: at once if the start fails, and otherwise by `close`.
  await using opened = new AsyncDisposableStack();
  opened.adopt(claimDataDir(dataDir), (claim) => claim.release());
  const store = opened.adopt(new Store(dataDir), (store) => store.close());
  if (store.notice) console.error(`interlock: ${store.notice}`);
  clearLeftovers(dataDir);
  const settings = new SettingsFile(dataDir, { platform: process.platform, profiles: PROVIDERS.map(({ id }) => id) });
  opened.defer(() => settings.close());
  const events = new EventLog(dataDir);
  const gateway = await listen(dataDir);
  opened.defer(() => gateway.close());
  const mayHaveHook = (token: string): boolean => gateway.arrivals.mayHaveHook(token);
  const agents = new Registry({ appRoot, dataDir, env, gatewayUrl: gateway.url, mayHaveHook, events, settings, store });
  const queues = new Queues(store, agents, events);
  const reminders = new Reminders({ store, agents, queues, events }, calendar);
  const mail = new Mail({ store, agents, events }, calendar);
  const notifier = new MailNotifier({ store, agents, queues, mail }, calendar);
  const git = gitIn(agents.starter.environment);
  const worktrees = new Worktrees(store, dataDir, git);
  const tasks = new Tasks({ store, settings, events, agents, queues, worktrees });
  const recipes = new Recipes({ store, events, agents, queues, worktrees }, appRoot, dataDir);
  const services: Services = {
    store,
    settings,
    events,
    agents,
    git,
    worktrees,
    queues,
    receipts: new Receipts(store),
    tasks,
    reminders,
    mail,
    notifier,
    recipes,
  };

  opened.defer(() => agents.shutDown());
  // In one tick, so that none of them sends a prompt on news of another's stopping.
  opened.defer(() => {
    for (const service of [reminders, notifier, tasks, recipes, queues]) service.stop();
  });

  await agents.restore();
  tasks.start();
  const loadRoutes = gateway.serve(services);
  if (loadRoutesAfter) void loadRoutesAfter.then(loadRoutes);
  else await loadRoutes();

  const running = opened.move();
  let closed: Promise<void> | undefined;
  return { ...services, url: gateway.url, close: () => (closed ??= running.disposeAsync()) };
}
