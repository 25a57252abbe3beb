/** Everything but the window. The desktop app and `interlock serve` both run this. */

import { resolve } from 'node:path';
import { type Clock, systemClock as clock } from '../shared/clock.ts';
import { hostOf } from '../shared/host-names.ts';
import { SavedLayout, SavedPlace } from '../shared/layout.ts';
import { Refusal } from '../shared/refusal.ts';
import { ProcessWatch } from './agents/process-watch.ts';
import { Registry } from './agents/registry.ts';
import { Api } from './api/api.ts';
import { Router } from './api/router.ts';
import type { CoreHost } from './api/table/core.ts';
import { TABLE } from './api/table/index.ts';
import { Attention } from './attention/attention.ts';
import { publishAddress, withdrawAddress } from './gateway/address.ts';
import { Gateway } from './gateway/server.ts';
import { asUser, gitIn } from './git/git.ts';
import { History } from './history/history.ts';
import { Reopener } from './history/reopener.ts';
import { Keeper } from './keeper/keeper.ts';
import type { Farewell } from './keeper/link.ts';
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
import { Cleaner } from './orchestration/worktrees/cleaner.ts';
import { CommandRunner } from './orchestration/worktrees/command-runner.ts';
import { Finisher } from './orchestration/worktrees/finisher.ts';
import { Worktrees } from './orchestration/worktrees/worktrees.ts';
import { Attachments } from './palette/attachments.ts';
import { deliveryAnywhere, deliveryHere } from './palette/delivery.ts';
import { FileFinder } from './palette/file-finder.ts';
import { Outbox } from './palette/outbox.ts';
import { ITEM_BOUNDS, PROMPT_BOUNDS, RecentTexts } from './palette/recent-texts.ts';
import { ReplyDrafts } from './palette/reply-drafts.ts';
import { SavedPrompts } from './palette/saved-prompts.ts';
import { waitingTexts } from './palette/waiting-texts.ts';
import { PROVIDERS } from './providers/registry.ts';
import { Hosts } from './remote/hosts.ts';
import { Comments } from './review/comments.ts';
import { Reviews } from './review/reviews.ts';
import { Subjects } from './review/subjects.ts';
import { TurnStarts } from './review/turn-starts.ts';
import { SettingsFile } from './settings/file.ts';
import { claimDataDir } from './store/claim.ts';
import { EventLog } from './store/event-log.ts';
import { clearLeftovers } from './store/leftovers.ts';
import { HISTORY, Store } from './store/store.ts';
import { followTheme } from './terminal/colours.ts';

/** The agents' files are polled, as the settings are, which survives renames and a folder that is made later. */
const RELOAD_PROFILES_MS = 500;

export interface Core {
  readonly url: string;
  readonly api: Api;
  /** The same for a window, whose calls can also be for its hosts. */
  readonly router: Router;
  readonly store: Store;
  /** What the user should be told about the state that the stores were found in. */
  readonly notices: readonly string[];
  readonly settings: SettingsFile;
  readonly events: EventLog;
  readonly agents: Registry;
  readonly queues: Queues;
  readonly supervisor: Supervisor;
  readonly attention: Attention;
  readonly keeper: Keeper;
  /** Ends every pane, and frees the data folder. */
  close(): Promise<void>;
  /** Leaves the panes running with the keeper, and frees the data folder. */
  leave(farewell: Exclude<Farewell, 'stopping'>): Promise<void>;
}

export interface CoreOptions {
  readonly dataDir: string;
  /** The folder that holds `bin`, `out` and `resources`. */
  readonly appRoot: string;
  /** What panes inherit. */
  readonly env?: NodeJS.ProcessEnv;
  /** What reminders and mail take the date from. */
  readonly calendar?: Clock;
  /** Leaves the processor to a window: the routes and the keeper wait for this, unless a request comes first. */
  readonly settled?: Promise<void>;
  /** Refuses to start unless a keeper holds panes. They may have been ended while this process was loading. */
  readonly onlyToAdopt?: boolean;
  /** Without one, no keeper is started, and the panes end with this process. */
  readonly host?: CoreHost;
}

export async function startCore(options: CoreOptions): Promise<Core> {
  const { appRoot, env = process.env, calendar = wallClock, settled, host } = options;
  const dataDir = resolve(options.dataDir);
  // Closed in reverse order: at once if the start fails, and otherwise by `close` or `leave`.
  await using opened = new AsyncDisposableStack();
  let keeper: Keeper | undefined;
  opened.adopt(claimDataDir(dataDir), (claim) => {
    claim.release();
    keeper?.close();
  });
  let stage: 'starting' | 'running' | Farewell = 'starting';
  const closeStore = (each: Store): void => (stage === 'starting' ? each.undoUpgrade() : each.close());
  const store = opened.adopt(new Store(dataDir), closeStore);
  const archive = opened.adopt(new Store(dataDir, HISTORY), closeStore);
  const notices = [store, archive].flatMap(({ notice }) => notice ?? []);
  for (const notice of notices) console.error(`interlock: ${notice}`);
  const machine = { platform: process.platform, profiles: PROVIDERS.map(({ id }) => id) };
  const settings = opened.adopt(new SettingsFile(dataDir, machine, store.news), (file) => file.close());
  followTheme(() => settings.current.theme);
  keeper = await Keeper.find(dataDir, store.news);
  const isAdopting = keeper.lastCore !== null;
  if (!isAdopting && options.onlyToAdopt) throw new Refusal('conflict', 'There are no panes to take over.');
  if (!isAdopting) clearLeftovers(dataDir);
  const deposit = keeper.ownDeposit();
  const { memory } = deposit;
  const gateway = opened.adopt(await Gateway.listen(deposit), (gateway) => gateway.close());

  // Services hear news in the order in which they are made here. Recipes and tasks join once the panes are back.
  const events = opened.adopt(new EventLog(dataDir, store.news), (log) => log.close());
  const agents = new Registry(store, events, settings, gateway, keeper, { appRoot, dataDir }, env);
  opened.use(setInterval(() => agents.reloadProfiles(), RELOAD_PROFILES_MS).unref());
  const processes = opened.adopt(new ProcessWatch(agents, clock), (watch) => watch.stop());
  const queues = new Queues(store, events, agents, { clock, calendar });
  const reminders = new Reminders(store, events, agents, queues, calendar);
  const mail = new Mail(store, events, agents, calendar);
  const notifier = new MailNotifier(store, agents, queues, mail, calendar);
  const { environment } = agents.starter;
  const git = gitIn(environment);
  const worktrees = new Worktrees(store, dataDir, git);
  const commands = new CommandRunner(worktrees.records, agents, queues, dataDir);
  const tools = { git, usersGit: asUser('git', environment), gh: asUser('gh', environment) };
  const finisher = new Finisher(worktrees, commands, agents, queues, tools);
  const turnStarts = new TurnStarts(events, agents, git, dataDir, memory.part('turn starts'));
  const launcher = new Launcher(agents, worktrees, commands, queues);
  const library = new Library(store, agents.profiles, appRoot, dataDir);
  const recipes = new Recipes(store, events, agents, queues, launcher, library, memory.part('runs'));
  const attention = new Attention(store.news, events, agents, clock, memory.part('attention'));
  if (keeper.lastCore === 'crashed') attention.noteCrash();
  const supervisor = new Supervisor(store, events, settings, agents, queues, launcher, clock);
  const promptHistory = new RecentTexts(store, 'prompt_history', PROMPT_BOUNDS, () => settings.current.history.enabled);
  const waiting = (): string[] => waitingTexts({ agents, outbox, queues, recipes, reminders, replyDrafts, tasks });
  const attachments = new Attachments(dataDir, calendar, waiting);
  const hosts = opened.adopt(new Hosts(store, appRoot, environment), (all) => all.close());
  const directPrompts = new DirectPrompts(store);
  const deliverHere = deliveryHere(agents, queues, directPrompts);
  const deliver = deliveryAnywhere(deliverHere, hosts, attachments);
  const outbox = new Outbox(store, deliver);
  const replyDrafts = new ReplyDrafts(store, deliver, (id) => Boolean(hostOf(id) || agents.find(id)));
  const history = new History(store, archive, settings, agents, [promptHistory, queues, replyDrafts], calendar);
  opened.defer(() => history.idle());
  const cleaner = new Cleaner(worktrees, commands, agents, supervisor);
  const tasks = new Tasks(store, agents, worktrees, cleaner, supervisor);
  const api = Api.of(TABLE, {
    agents,
    attachments,
    attention,
    cleaner,
    clock,
    commands,
    comments: new Comments(store, queues),
    deliverHere,
    directPrompts,
    events,
    feeds: new Map(),
    files: opened.adopt(new FileFinder(git, clock), (finder) => finder.stop()),
    finisher,
    git,
    history,
    host,
    hosts,
    launcher,
    layouts: store.collection('layouts', SavedLayout),
    mail,
    notifier,
    outbox,
    places: store.collection('windows', SavedPlace),
    promptHistory,
    queues,
    recentItems: new RecentTexts(store, 'palette_recent', ITEM_BOUNDS),
    recipes,
    reminders,
    reopener: new Reopener(history, agents),
    replyDrafts,
    reviews: opened.adopt(new Reviews(git, worktrees, turnStarts), (reviews) => reviews.close()),
    savedPrompts: new SavedPrompts(dataDir),
    settings,
    subjects: new Subjects(agents, worktrees, supervisor.records),
    tasks,
    turnStarts,
    worktrees,
  });

  const router = new Router(api, hosts);

  const endPanes = async (): Promise<void> => {
    // Such as the call that closes a background core's last pane.
    const owesReply = api.isBusy;
    await agents.shutDown();
    if (owesReply) await gateway.drain();
    gateway.announceStop();
    withdrawAddress(dataDir);
  };
  // In one step, so that none of them sends a prompt on news of another's stopping, and no hook gets a reply.
  opened.defer(() => {
    const endsPanes = stage === 'stopping' || (stage === 'starting' && !isAdopting);
    if (endsPanes) recipes.stop();
    for (const service of [reminders, notifier, supervisor, commands, queues]) service.stop();
    if (endsPanes) return endPanes();
    void recipes.handOver();
    deposit.close();
    gateway.close();
    return agents.release();
  });

  // Whatever can fail comes before an adopted pane's queue can move.
  if (isAdopting || !settled) await gateway.loadRoutes();
  await agents.restore();
  processes.start();
  commands.start();
  recipes.start();
  supervisor.start();
  deposit.open(() => ({ leader: null, files: { listener: gateway.socket } }));
  publishAddress(dataDir, { url: gateway.url, token: gateway.token, pid: process.pid });
  for (const each of [store, archive]) each.keepUpgrade();
  stage = 'running';
  const startKeeper = (): void => void (host && stage === 'running' && keeper?.start());
  gateway.serve(api, router, agents, host, startKeeper);
  if (settled) void settled.then(startKeeper).then(gateway.loadRoutes);
  else startKeeper();

  const running = opened.move();
  let ended: Promise<void> | undefined;
  const end = async (farewell: Farewell): Promise<void> => {
    stage = farewell;
    await finisher.idle();
    if (farewell !== 'stopping') {
      queues.handOver();
      await Promise.all([agents.drain(), recipes.handOver(), supervisor.handOver()]);
      await gateway.drain();
    }
    keeper?.announce(farewell);
    await running.disposeAsync();
  };
  const leave = (farewell: Farewell): Promise<void> => (ended ??= end(farewell));
  const close = (): Promise<void> => leave('stopping');
  return {
    url: gateway.url,
    api,
    router,
    store,
    notices,
    settings,
    events,
    agents,
    queues,
    supervisor,
    attention,
    keeper,
    close,
    leave,
  };
}
