/** Everything but the window. The desktop app and `interlock serve` both run this. */

import { resolve } from 'node:path';
import { type Clock, systemClock as clock } from '../shared/clock.ts';
import { SavedLayout } from '../shared/layout.ts';
import { Registry } from './agents/registry.ts';
import { Api } from './api/api.ts';
import { TABLE } from './api/table/index.ts';
import { Attention } from './attention/attention.ts';
import { listen } from './gateway/server.ts';
import { gitIn } from './orchestration/git.ts';
import { Launcher } from './orchestration/launcher.ts';
import { Mail } from './orchestration/mail/mail.ts';
import { MailNotifier } from './orchestration/mail/notifier.ts';
import { Queues } from './orchestration/queue/queues.ts';
import { Library } from './orchestration/recipes/library.ts';
import { Recipes } from './orchestration/recipes/recipes.ts';
import { Reminders } from './orchestration/reminders.ts';
import { DirectPrompts } from './orchestration/repeats.ts';
import { Supervisor } from './orchestration/tasks/supervisor.ts';
import { Tasks } from './orchestration/tasks/tasks.ts';
import { wallClock } from './orchestration/timetable.ts';
import { Worktrees } from './orchestration/worktrees.ts';
import { deliveryTo, Outbox } from './palette/outbox.ts';
import { ITEM_BOUNDS, PROMPT_BOUNDS, RecentTexts } from './palette/recent-texts.ts';
import { PROVIDERS } from './providers/registry.ts';
import { SettingsFile } from './settings/file.ts';
import { claimDataDir } from './store/claim.ts';
import { EventLog } from './store/event-log.ts';
import { clearLeftovers } from './store/leftovers.ts';
import { Store } from './store/store.ts';

export interface Core {
  readonly url: string;
  readonly api: Api;
  readonly store: Store;
  readonly settings: SettingsFile;
  readonly events: EventLog;
  readonly agents: Registry;
  readonly queues: Queues;
  readonly attention: Attention;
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

export async function startCore(options: CoreOptions): Promise<Core> {
  const { appRoot, env = process.env, calendar = wallClock, loadRoutesAfter } = options;
  const dataDir = resolve(options.dataDir);
  // Closed in reverse order: at once if the start fails, and otherwise by `close`.
  await using opened = new AsyncDisposableStack();
  opened.adopt(claimDataDir(dataDir), (claim) => claim.release());
  const store = opened.adopt(new Store(dataDir), (store) => store.close());
  if (store.notice) console.error(`interlock: ${store.notice}`);
  clearLeftovers(dataDir);
  const host = { platform: process.platform, profiles: PROVIDERS.map(({ id }) => id) };
  const settings = opened.adopt(new SettingsFile(dataDir, host, store.news), (file) => file.close());
  const gateway = opened.adopt(await listen(dataDir), (gateway) => gateway.close());

  // Services hear news in the order in which they are made here. Tasks join once the panes are back.
  const events = opened.adopt(new EventLog(dataDir, store.news), (log) => log.close());
  const agents = new Registry(store, events, settings, gateway, { appRoot, dataDir }, env);
  const queues = new Queues(store, events, agents, clock);
  const reminders = new Reminders(store, events, agents, queues, calendar);
  const mail = new Mail(store, events, agents, calendar);
  const notifier = new MailNotifier(store, agents, queues, mail, calendar);
  const git = gitIn(agents.starter.environment);
  const worktrees = new Worktrees(store, dataDir, git);
  const launcher = new Launcher(agents, worktrees, queues);
  const recipes = new Recipes(store, events, agents, queues, launcher, new Library(store, appRoot, dataDir));
  const attention = new Attention(store.news, events, agents, clock);
  const supervisor = new Supervisor(store, events, settings, agents, queues, launcher, clock);
  const api = new Api().with(TABLE, {
    agents,
    attention,
    clock,
    directPrompts: new DirectPrompts(store),
    events,
    feeds: new Map(),
    git,
    launcher,
    layouts: store.collection('layouts', SavedLayout),
    mail,
    notifier,
    outbox: new Outbox(store, deliveryTo(agents, queues)),
    promptHistory: new RecentTexts(store, 'prompt_history', PROMPT_BOUNDS),
    queues,
    recentItems: new RecentTexts(store, 'palette_recent', ITEM_BOUNDS),
    recipes,
    reminders,
    settings,
    tasks: new Tasks(store, agents, worktrees, supervisor),
  });

  opened.defer(() => agents.shutDown());
  // In one step, so that none of them sends a prompt on news of another's stopping.
  opened.defer(() => {
    for (const service of [reminders, notifier, supervisor, recipes, queues]) service.stop();
  });

  await agents.restore();
  supervisor.start();
  const loadRoutes = gateway.serve(api, agents);
  if (loadRoutesAfter) void loadRoutesAfter.then(loadRoutes);
  else await loadRoutes();

  const running = opened.move();
  let closed: Promise<void> | undefined;
  const close = (): Promise<void> => (closed ??= running.disposeAsync());
  return { url: gateway.url, api, store, settings, events, agents, queues, attention, close };
}
