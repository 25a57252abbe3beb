/** The one way to start an agent with its worktree and its first prompt, for callers, tasks and recipes alike. */
import type { NewAgent } from '../../shared/agents.ts';
import { newId } from '../../shared/ids.ts';
import { Refusal } from '../../shared/refusal.ts';
import { permitted } from '../admission/prompt.ts';
import type { Pane } from '../agents/pane.ts';
import type { Registry } from '../agents/registry.ts';
import type { Caller } from '../rights/caller.ts';
import type { Request } from './queue/ledger.ts';
import type { Queues } from './queue/queues.ts';
import type { Worktree, Worktrees } from './worktrees.ts';

export interface Launched {
  readonly pane: Pane;
  readonly worktree?: Worktree;
  /** The first prompt, in the pane's queue. */
  readonly request?: Request;
}

export class Launcher {
  readonly #agents: Registry;
  readonly #worktrees: Worktrees;
  readonly #queues: Queues;

  constructor(agents: Registry, worktrees: Worktrees, queues: Queues) {
    this.#agents = agents;
    this.#worktrees = worktrees;
    this.#queues = queues;
  }

  /**
   * A start that is refused leaves no branch or pane behind. What can be checked is checked first, and what goes wrong
   * later is undone. `checkpoint` is called after each wait, and may throw to give the start up.
   */
  async start(
    { worktree: wanted, prompt, ...spec }: NewAgent,
    caller: Caller,
    checkpoint?: () => void,
  ): Promise<Launched> {
    const plan = await this.#agents.planFor(spec, caller);
    this.#agents.requireStartable(plan, spec.name);
    if (prompt && !plan.provider.isAgent) throw new Refusal('invalid_request', 'A plain shell takes no first prompt.');
    if (prompt) permitted(prompt, plan.provider, caller);
    checkpoint?.();

    const { branch = branchFor(newId('agent')), base } = typeof wanted === 'object' ? wanted : {};
    const worktree = wanted ? await this.#worktrees.create({ folder: plan.cwd, branch, base }) : undefined;
    let pane: Pane | undefined;
    try {
      checkpoint?.();
      pane = await this.#agents.start({ ...spec, cwd: worktree?.folder ?? plan.cwd });
      if (!prompt) return { pane, worktree };
      const request = this.#queues.of(pane.id).add({ kind: 'submit_prompt', prompt, source: 'queue', caller });
      return { pane, worktree, request };
    } catch (error) {
      if (pane) await this.#agents.close(pane.id);
      if (worktree) await this.#worktrees.undo(worktree).catch(console.error);
      throw error;
    }
  }
}

/** The branch of a worktree whose caller named none. */
export function branchFor(id: string): string {
  return `interlock/${id.replace('_', '-')}`;
}
