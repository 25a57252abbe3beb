/** What a caller means by an id or a name, when asking about changes or a worktree. */
import { Refusal } from '../../shared/refusal.ts';
import type { Pane } from '../agents/pane.ts';
import type { Registry } from '../agents/registry.ts';
import { topOf } from '../git/git.ts';
import type { Records } from '../orchestration/tasks/records.ts';
import type { Worktree } from '../orchestration/worktrees/records.ts';
import { agentIn } from '../orchestration/worktrees/tenants.ts';
import type { Worktrees } from '../orchestration/worktrees/worktrees.ts';

export interface Subject {
  /** Stands for the checkout. A worktree has its id here, since a later one may get the same folder. */
  readonly key: string;
  /** The top of the checkout. */
  readonly top: string;
  /** The agent that works there. */
  readonly agent: Pane | undefined;
  readonly worktree: Worktree | undefined;
}

export class Subjects {
  readonly #agents: Registry;
  readonly #worktrees: Worktrees;
  readonly #tasks: Records;

  constructor(agents: Registry, worktrees: Worktrees, tasks: Records) {
    this.#agents = agents;
    this.#worktrees = worktrees;
    this.#tasks = tasks;
  }

  /** A worktree, by its id, its branch, its task, or a pane that works in it. */
  worktree(name: string): Worktree {
    const pane = this.#agents.find(name);
    const found = (pane && this.#worktrees.records.around(pane.view().cwd)) ?? this.#named(name);
    if (!found) throw new Refusal('not_found', `"${name}" is no worktree of Interlock's, and has none.`);
    return found;
  }

  /** The same, or any pane or task that works in a repository. */
  checkout(name: string): Subject {
    const named = this.#agents.find(name) ? undefined : this.#named(name);
    if (named) {
      const worktree = this.#worktrees.present(named.id);
      return { key: worktree.id, top: worktree.path, agent: agentIn(worktree, this.#agents), worktree };
    }
    const pane = this.#agents.get(this.#tasks.all.find(({ id }) => id === name)?.agent_id ?? name);
    const { cwd, is_agent } = pane.view();
    const worktree = this.#worktrees.records.around(cwd);
    const top = worktree?.path ?? topOf(cwd);
    if (!top) throw new Refusal('conflict', `${pane.name} works in ${cwd}, which is in no git repository.`);
    return {
      key: worktree?.id ?? top,
      top,
      agent: is_agent ? pane : worktree && agentIn(worktree, this.#agents),
      worktree,
    };
  }

  #named(name: string): Worktree | undefined {
    const { records } = this.#worktrees;
    const ofTask = this.#tasks.all.find(({ id }) => id === name)?.worktree?.id;
    const onBranch = records.all.filter(({ branch }) => branch === name);
    if (onBranch.length > 1) throw new Refusal('conflict', `Several worktrees have the branch "${name}". Use an id.`);
    return records.find(ofTask ?? name) ?? onBranch[0];
  }
}
