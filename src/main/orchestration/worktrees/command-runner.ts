/** Runs a project's set-up, check and teardown, each in a pane of its own, where the user can watch it and type to it. */
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../../shared/refusal.ts';
import { CommandName, CommandRun, describeSetUp } from '../../../shared/worktrees.ts';
import type { Pane } from '../../agents/pane.ts';
import type { Registry } from '../../agents/registry.ts';
import { unattended } from '../../store/collection.ts';
import type { Queues } from '../queue/queues.ts';
import { variablesOf, type Worktree, type WorktreeRecords } from './records.ts';

/**
 * The exit status goes to a file too, since a core that did not start the pane is never told it. `set -m` makes the
 * command a job of its own, so that the pane's row shows that command and not this wrapper.
 */
const WRAPPER = `set -m; printf '\\033[2m%s\\033[0m\\n' "$1"; bash -ec "$1"; status=$?; echo $status >"$2"; exit $status`;
const PANE_NAMES: Record<CommandName, string> = { setup: 'set-up', check: 'check', teardown: 'teardown' };
const KEPT_LINES = 40;

export class CommandRunner {
  readonly #records: WorktreeRecords;
  readonly #agents: Registry;
  readonly #queues: Queues;
  readonly #statusDir: string;
  readonly #stopping = new AbortController();

  constructor(records: WorktreeRecords, agents: Registry, queues: Queues, dataDir: string) {
    this.#records = records;
    this.#agents = agents;
    this.#statusDir = join(dataDir, 'run', 'commands');
    this.#queues = queues;
    // A queue acts only once all the news is in, so it sends nothing before it has heard this.
    agents.opened.on(({ id }) => this.#holdPrompts(records.open.find(({ agent_id }) => agent_id === id)));
    records.changed.on((id) => this.#holdPrompts(records.find(id)));
  }

  /** Takes up the commands that were running. Call it once the panes are back. */
  start(): void {
    const { signal } = this.#stopping;
    this.#agents.changed.on((pane) => this.#follow(pane, false), signal);
    this.#agents.closed.on((pane) => this.#follow(pane, true), signal);
    for (const worktree of this.#records.open) {
      for (const name of CommandName.options.filter((each) => worktree[each]?.state === 'running')) {
        const pane = this.#agents.find(worktree[name]?.pane_id ?? '');
        if (pane?.isAdopted) this.#follow(pane, false);
        else this.#note(worktree.id, name, { state: 'failed', detail: 'Interlock stopped while it ran.' });
      }
    }
  }

  /** Before a shut-down, whose ending of panes says nothing of how a command went. */
  stop(): void {
    this.#stopping.abort();
  }

  /**
   * Starts the set-up of a new worktree, or records why it waits. That is on record before this returns, so a prompt can
   * be queued at once.
   */
  setUp(id: string): Promise<void> {
    const worktree = this.#records.get(id);
    const commands = this.#records.projects.commandsOf(worktree);
    const why = commands?.needs_approval
      ? "The project's commands are new, or have changed."
      : worktree.has_agents_code && 'An agent chose the code that the set-up would run on.';
    if (commands?.error) this.#record(id, 'setup', { state: 'failed', detail: commands.error });
    else if (!commands?.setup) this.#records.update(id, { setup: null });
    else if (why) this.#record(id, 'setup', { state: 'needs_approval', detail: why });
    else return this.begin(id, 'setup', commands.setup);
    return Promise.resolve();
  }

  /** Runs a set-up that waits or has failed. An approval also lets the project's other worktrees go on. */
  async runSetUp(id: string, approval: string | undefined): Promise<void> {
    const worktree = this.#records.getOpen(id);
    this.#refuseIfRunning(worktree, 'setup');
    this.commandFor(worktree, 'setup', approval);
    this.#records.update(id, { has_agents_code: false });
    const waiting = this.#records.open.filter(
      (each) => each.id === id || (each.repository === worktree.repository && each.setup?.state === 'needs_approval'),
    );
    await Promise.all(waiting.map((each) => this.setUp(each.id)));
  }

  approve(id: string, digest: string): void {
    const worktree = this.#records.getOpen(id);
    // Even if this fails, so that the window shows the commands as they are now.
    for (const each of this.#records.open)
      if (each.repository === worktree.repository) this.#records.changed.publish(each.id);
    this.#records.projects.approve(worktree, digest);
  }

  async skipSetUp(id: string): Promise<void> {
    const { setup } = this.#records.getOpen(id);
    this.#record(id, 'setup', { state: 'skipped' });
    await this.#close(setup);
  }

  /** The project's command, or null if it has none. Refuses one that is not approved, unless `approval` does that now. */
  commandFor(worktree: Worktree, name: CommandName, approval: string | undefined): string | null {
    if (approval === undefined) this.#records.changed.publish(worktree.id);
    else this.approve(worktree.id, approval);
    const commands = this.#records.projects.commandsOf(worktree);
    if (commands?.error) throw new Refusal('conflict', commands.error);
    if (!commands?.[name] || !commands.needs_approval) return commands?.[name] ?? null;
    throw new Refusal('conflict', `${commands.file} is new or has changed. Read its commands, and approve them.`, {
      obstacle: 'needs_approval',
    });
  }

  /** Resolves once it has a pane, or has failed to get one. */
  begin(id: string, name: CommandName, command: string): Promise<void> {
    const worktree = this.#records.get(id);
    this.#refuseIfRunning(worktree, name);
    this.#record(id, name, { state: 'running' });
    return this.#open(worktree, name, command);
  }

  /** Resolves once the command is not running. */
  async outcomeOf(id: string, name: CommandName): Promise<CommandRun | null> {
    const run = (): CommandRun | null => this.#records.find(id)?.[name] ?? null;
    if (run()?.state !== 'running') return run();
    const ended = new AbortController();
    await new Promise<void>((resolve) =>
      this.#records.changed.on(() => run()?.state !== 'running' && resolve(), ended.signal),
    );
    ended.abort();
    return run();
  }

  /** `worktree` is as it was before this run, and so has the pane of the last. */
  async #open(worktree: Worktree, name: CommandName, command: string): Promise<void> {
    const file = this.#statusFile(worktree.id, name);
    try {
      await this.#close(worktree[name]);
      if (name === 'setup') await this.#stampIncluded(worktree.id, 'start');
      mkdirSync(this.#statusDir, { recursive: true, mode: 0o700 });
      rmSync(file, { force: true });
      const spec = {
        profile: 'shell',
        command: ['/bin/sh', '-c', WRAPPER, 'sh', command, file],
        cwd: worktree.path,
        env: variablesOf(worktree),
      };
      const pane = await this.#agents.start(spec, { stem: PANE_NAMES[name] });
      const isWanted = this.#records.find(worktree.id)?.[name]?.state === 'running';
      if (isWanted) this.#record(worktree.id, name, { state: 'running', pane_id: pane.id });
      else await this.#agents.close(pane.id);
    } catch (error) {
      this.#note(worktree.id, name, { state: 'failed', detail: (error as Error).message });
    }
  }

  #follow(pane: Pane, isClosed: boolean): void {
    for (const worktree of this.#records.open) {
      const name = CommandName.options.find((each) => worktree[each]?.pane_id === pane.id);
      if (!name || worktree[name]?.state !== 'running' || (!isClosed && pane.view().exit_code === null)) continue;
      const file = this.#statusFile(worktree.id, name);
      const status = existsSync(file) ? readFileSync(file, 'utf8').trim() : '';
      rmSync(file, { force: true });
      const output = isClosed ? '' : pane.screen().text.trimEnd().split('\n').slice(-KEPT_LINES).join('\n');
      if (name === 'setup') void this.#stampIncluded(worktree.id, 'end');
      if (status === '0') {
        this.#note(worktree.id, name, { state: 'passed', output });
        if (!isClosed) void this.#agents.close(pane.id);
      } else {
        const detail = status ? `It exited with code ${status}.` : 'It was stopped before its end.';
        this.#note(worktree.id, name, { state: 'failed', pane_id: pane.id, detail, output });
      }
    }
  }

  /**
   * What a set-up writes in ignored files, such as a port in `.env`, can be written again and so is no work. They
   * are stamped at its start and at its end, unless they held somebody's work before it.
   */
  async #stampIncluded(id: string, moment: 'start' | 'end'): Promise<void> {
    const { included } = this.#records;
    try {
      const worktree = this.#records.get(id);
      const holdWork = moment === 'start' ? (await included.changedIn(worktree)).length > 0 : !worktree.included_stamp;
      const unlistedHoldWork = moment === 'start' ? await included.hasUnlistedWork(worktree) : !worktree.unlisted_stamp;
      this.#records.update(id, {
        included_stamp: holdWork ? null : await included.stampOf(worktree),
        unlisted_stamp: unlistedHoldWork ? null : await included.unlistedStampOf(worktree),
      });
    } catch (error) {
      // The worktree may have gone meanwhile. With an old stamp, the files only count as work.
      if (!(error instanceof Refusal)) console.error(error);
    }
  }

  /** The prompts of the agent that a worktree was made for wait for its set-up. */
  #holdPrompts(worktree: Worktree | undefined): void {
    if (!worktree?.agent_id || !this.#agents.find(worktree.agent_id)) return;
    const reason = describeSetUp(worktree);
    const needsUser = worktree.setup?.state !== 'running';
    this.#queues.of(worktree.agent_id).waitFor(reason === null ? null : { reason, needsUser });
  }

  #refuseIfRunning(worktree: Worktree, name: CommandName): void {
    if (worktree[name]?.state === 'running')
      throw new Refusal('conflict', `The ${PANE_NAMES[name]} is running already.`);
  }

  /** A pane that has become a shell, as after a reboot, is the user's. */
  async #close(run: CommandRun | null): Promise<void> {
    const pane = this.#agents.find(run?.pane_id ?? '');
    if (pane && !pane.isOwnShell) await this.#agents.close(pane.id);
  }

  #statusFile(id: string, name: CommandName): string {
    return join(this.#statusDir, `${id}-${name}`);
  }

  #record(id: string, name: CommandName, run: Partial<CommandRun>): void {
    this.#records.update(id, { [name]: CommandRun.parse(run) });
  }

  #note(id: string, name: CommandName, run: Partial<CommandRun>): void {
    unattended(() => this.#record(id, name, run));
  }
}
