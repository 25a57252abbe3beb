/** What has changed in the repository of a pane or a worktree: in all, or since its agent's last turn began. */
import { newId } from '../../shared/ids.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { ReviewView, Scope } from '../../shared/review.ts';
import { atCommit, type Change, Comparison } from '../git/changes.ts';
import { branchOf, type Git, orNull } from '../git/git.ts';
import { emptyTree, type Snapshot, scratchFolder, takeSnapshot } from '../git/snapshot.ts';
import type { Worktrees } from '../orchestration/worktrees/worktrees.ts';
import type { Subject } from './subjects.ts';
import type { TurnStarts } from './turn-starts.ts';

/** Enough for the largest fan-out, side by side. */
const KEPT_READINGS = 24;
/** Where a project's work comes together, in the order in which they are tried. */
const TRUNKS = ['origin/HEAD', 'main', 'master'];

/** One look at the files. Its objects stay, so that each file's lines are those of the same moment. */
interface Reading extends AsyncDisposable {
  readonly comparison: Comparison;
  readonly changes: Change[];
}

interface Start {
  readonly before: Snapshot;
  readonly against: string;
}

export class Reviews {
  readonly #git: Git;
  readonly #worktrees: Worktrees;
  readonly #turnStarts: TurnStarts;
  readonly #readings = new Map<string, Reading>();

  constructor(git: Git, worktrees: Worktrees, turnStarts: TurnStarts) {
    this.#git = git;
    this.#worktrees = worktrees;
    this.#turnStarts = turnStarts;
  }

  async read(subject: Subject, scope: Scope): Promise<Omit<ReviewView, 'comments'>> {
    const { top, agent, worktree } = subject;
    const { before, against } = await this.#startOf(subject, scope);
    await using opened = new AsyncDisposableStack();
    const now = await takeSnapshot(this.#git, top, { scratch: opened.use(scratchFolder()).path });
    const comparison = new Comparison(this.#git, top, before, now);
    const [changes, branch] = await Promise.all([comparison.changes(), branchOf(this.#git, top)]);
    const owned = opened.move();
    return {
      reading: this.#keep({ comparison, changes, [Symbol.asyncDispose]: () => owned.disposeAsync() }),
      folder: top,
      branch,
      against,
      has_turn: agent !== undefined && this.#turnStarts.of(agent.id, top) !== undefined,
      agent_id: agent?.id ?? null,
      worktree_id: worktree?.id ?? null,
      is_checked: worktree?.checked?.tree === now.tree,
      files: changes.map(({ file }) => file),
    };
  }

  /** The hunks of the file at this place in a reading's list. */
  hunks(id: string, index: number, context: number): Promise<string> {
    const reading = this.#readings.get(id);
    const change = reading?.changes[index];
    if (!change) throw new Refusal('not_found', 'That look at the changes is out of date. Read them again.');
    return reading.comparison.hunks(change, context);
  }

  /** In pieces, to be joined with nothing between them. */
  async patch(subject: Subject, scope: Scope): Promise<string[]> {
    const { before } = await this.#startOf(subject, scope);
    await using scratch = scratchFolder();
    const now = await takeSnapshot(this.#git, subject.top, { scratch: scratch.path });
    return await new Comparison(this.#git, subject.top, before, now).patch();
  }

  async close(): Promise<void> {
    for (const reading of this.#readings.values()) await reading[Symbol.asyncDispose]();
  }

  #keep(reading: Reading): string {
    const id = newId('look');
    this.#readings.set(id, reading);
    for (const [oldId, old] of [...this.#readings].slice(0, -KEPT_READINGS)) {
      this.#readings.delete(oldId);
      void old[Symbol.asyncDispose]();
    }
    return id;
  }

  async #startOf({ top, agent, worktree }: Subject, scope: Scope): Promise<Start> {
    if (agent) await this.#turnStarts.underWay(agent.id);
    if (scope === 'turn') {
      const before = agent && this.#turnStarts.of(agent.id, top);
      if (before) return { before, against: 'the start of the last turn' };
      const causes = 'No turn has begun there, or the files could not be recorded in time.';
      throw new Refusal('conflict', `The last turn's changes are not known. ${causes}`);
    }
    if (worktree)
      return { before: atCommit(await this.#worktrees.forkOf(worktree)), against: worktree.into ?? 'its base' };

    const head = await orNull(this.#git(top, ['rev-parse', '--verify', 'HEAD']));
    for (const trunk of head ? TRUNKS : []) {
      const fork = await orNull(this.#git(top, ['merge-base', 'HEAD', trunk]));
      if (fork === head) break;
      if (fork) return { before: atCommit(fork), against: await this.#git(top, ['rev-parse', '--abbrev-ref', trunk]) };
    }
    return { before: atCommit(head ?? (await emptyTree(this.#git, top))), against: 'the last commit' };
  }
}
