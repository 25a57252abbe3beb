/** Takes worktrees away, with their panes and after the project's teardown, and brings discarded ones back. */
import { existsSync } from 'node:fs';
import { Refusal } from '../../../shared/refusal.ts';
import type { Registry } from '../../agents/registry.ts';
import type { Supervisor } from '../tasks/supervisor.ts';
import type { CommandRunner } from './command-runner.ts';
import type { Worktree } from './records.ts';
import { panesIn, requireAtRest, requireNoJobs } from './tenants.ts';
import type { Worktrees } from './worktrees.ts';

export interface Swept {
  readonly gone: string[];
  readonly left: { branch: string; reason: string }[];
}

export class Cleaner {
  readonly #worktrees: Worktrees;
  readonly #commands: CommandRunner;
  readonly #agents: Registry;
  readonly #supervisor: Supervisor;

  constructor(worktrees: Worktrees, commands: CommandRunner, agents: Registry, supervisor: Supervisor) {
    this.#worktrees = worktrees;
    this.#commands = commands;
    this.#agents = agents;
    this.#supervisor = supervisor;
  }

  /** Refuses while it has work that no branch holds, or an agent at work. */
  remove(id: string, { skip_teardown = false } = {}): Promise<void> {
    return this.#worktrees.records.alone(id, async () => {
      const worktree = this.#worktrees.records.getOpen(id);
      await this.#worktrees.requireRemovable(worktree);
      requireAtRest(worktree, this.#agents);
      await this.#vacate(worktree, skip_teardown);
      await this.#worktrees.remove(id);
    });
  }

  /** Its agents are ended first, even in the middle of a turn, so that what is kept is their last word. */
  discard(id: string, { skip_teardown = false } = {}): Promise<void> {
    return this.#worktrees.records.alone(id, async () => {
      const worktree = this.#worktrees.records.getOpen(id);
      if (existsSync(worktree.path)) await this.#worktrees.requireKeepable(worktree);
      await this.#vacate(worktree, skip_teardown);
      await this.#worktrees.discard(id);
    });
  }

  /** Discards the other attempts of its step. */
  discardRivals(id: string): Promise<Swept> {
    const { records } = this.#worktrees;
    const rivals = records.rivalsOf(records.get(id)).filter((each) => each.id !== id && !each.kept);
    return sweep(rivals, (each) => this.discard(each));
  }

  /** Removes each worktree that is merged, and each that holds nothing and has no pane that could yet fill it. */
  async removeSpent(): Promise<Swept> {
    const spent: Worktree[] = [];
    for (const worktree of this.#worktrees.records.open) {
      const contents = await this.#worktrees.contentsOf(worktree);
      const isVoid = contents === 'empty' || !existsSync(worktree.path);
      if (contents === 'merged' || (isVoid && panesIn(worktree, this.#agents).length === 0)) spent.push(worktree);
    }
    return sweep(spent, (each) => this.remove(each));
  }

  /** Its files are an agent's now, so its set-up waits for the user. */
  async restore(id: string): Promise<Worktree> {
    await this.#worktrees.records.alone(id, () => this.#worktrees.restore(id));
    this.#worktrees.records.update(id, { has_agents_code: true });
    await this.#commands.setUp(id);
    return this.#worktrees.records.get(id);
  }

  async #vacate(worktree: Worktree, skipsTeardown: boolean): Promise<void> {
    const { id, path, setup } = worktree;
    requireNoJobs(worktree, this.#agents);
    // A set-up that never ran has left nothing to tear down.
    const wasSetUp = existsSync(path) && setup?.state !== 'needs_approval' && setup?.state !== 'skipped';
    const teardown = wasSetUp && !skipsTeardown ? this.#commands.commandFor(worktree, 'teardown', undefined) : null;
    this.#supervisor.cancelIn(id);
    await Promise.all(panesIn(worktree, this.#agents).map((pane) => this.#agents.close(pane.id)));
    if (teardown === null) return;

    await this.#commands.begin(id, 'teardown', teardown);
    const run = await this.#commands.outcomeOf(id, 'teardown');
    if (run?.state === 'passed') return;
    const words = `The teardown failed, so the worktree is still there. ${run?.detail ?? ''}\n${run?.output ?? ''}`;
    throw new Refusal('conflict', words.trim(), { obstacle: 'teardown_failed' });
  }
}

/** One that is refused does not stop the rest. */
async function sweep(worktrees: Worktree[], clear: (id: string) => Promise<void>): Promise<Swept> {
  const swept: Swept = { gone: [], left: [] };
  for (const { id, branch } of worktrees) {
    await clear(id).then(
      () => swept.gone.push(branch),
      ({ message }: Error) => swept.left.push({ branch, reason: message }),
    );
  }
  return swept;
}
