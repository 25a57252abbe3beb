/** The one way to start an agent with its worktree and its first prompt, for callers, tasks and recipes alike. */
import type { NewAgent } from '../../shared/agents.ts';
import { Refusal } from '../../shared/refusal.ts';
import { permitted } from '../admission/prompt.ts';
import type { Pane } from '../agents/pane.ts';
import type { Registry } from '../agents/registry.ts';
import type { Caller } from '../rights/caller.ts';
import { mayHaveSetUpRun } from '../rights/rules.ts';
import type { Request } from './queue/ledger.ts';
import type { Queues } from './queue/queues.ts';
import type { CommandRunner } from './worktrees/command-runner.ts';
import { variablesOf, type Worktree } from './worktrees/records.ts';
import type { WorktreeRequest, Worktrees } from './worktrees/worktrees.ts';

export interface Launched {
  readonly pane: Pane;
  readonly worktree?: Worktree;
  /** The first prompt, in the pane's queue. */
  readonly request?: Request;
}

/** What a task or a recipe adds to the start of its agent. */
export interface Errand extends Pick<WorktreeRequest, 'purpose' | 'suffix' | 'task_id' | 'run_id' | 'step'> {
  /** Whose wish it is, where that is not the caller's. */
  readonly askedBy?: Caller;
  /** Called after each wait. It may throw to give the start up. */
  checkpoint?(): void;
}

export class Launcher {
  readonly #agents: Registry;
  readonly #worktrees: Worktrees;
  readonly #commands: CommandRunner;
  readonly #queues: Queues;

  constructor(agents: Registry, worktrees: Worktrees, commands: CommandRunner, queues: Queues) {
    this.#agents = agents;
    this.#worktrees = worktrees;
    this.#commands = commands;
    this.#queues = queues;
  }

  /**
   * A start that is refused leaves no branch or pane behind. What can be checked is checked first, and what goes wrong
   * later is undone.
   */
  async start(
    { worktree: wanted, prompt, ...spec }: NewAgent,
    caller: Caller,
    { checkpoint, askedBy = caller, ...about }: Errand = {},
  ): Promise<Launched> {
    const plan = await this.#agents.planFor(spec, caller);
    this.#agents.requireStartable(plan, spec.name);
    if (prompt && !plan.provider.isAgent) throw new Refusal('invalid_request', 'A plain shell takes no first prompt.');
    if (prompt) permitted(prompt, plan.provider, caller);
    checkpoint?.();

    const { records } = this.#worktrees;
    const around = records.around(plan.cwd);
    const chosen = typeof wanted === 'object' ? wanted : {};
    const has_agents_code = !mayHaveSetUpRun(askedBy, { isUsersCode: !chosen.base && !around });
    const request = { purpose: prompt ?? spec.name ?? plan.provider.id, ...about, ...chosen, has_agents_code };
    const worktree = wanted ? await this.#worktrees.create({ ...request, folder: plan.cwd }) : undefined;
    const home = worktree ?? around;
    let pane: Pane | undefined;
    try {
      checkpoint?.();
      const env = home ? { ...variablesOf(home), ...spec.env } : spec.env;
      pane = await this.#agents.start({ ...spec, cwd: worktree?.folder ?? plan.cwd, ...(env && { env }) });
      // A restored worktree has no agent, until one is started in it.
      const isItsAgent = home && (worktree || (plan.provider.isAgent && !this.#agents.find(home.agent_id ?? '')));
      if (isItsAgent) records.update(home.id, { agent_id: pane.id });
      const settingUp = worktree && this.#commands.setUp(worktree.id);
      const queue = this.#queues.of(pane.id);
      const first = prompt ? queue.add({ kind: 'submit_prompt', prompt, source: 'queue', caller }) : undefined;
      await settingUp;
      return { pane, worktree, request: first };
    } catch (error) {
      if (pane) await this.#agents.close(pane.id);
      if (worktree) await this.#worktrees.undo(worktree).catch(console.error);
      throw error;
    }
  }
}
