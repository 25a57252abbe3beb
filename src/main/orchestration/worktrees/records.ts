/** Worktrees as they are stored, and the ways to find one. */
import { dirname, sep } from 'node:path';
import { z } from 'zod';
import { Refusal } from '../../../shared/refusal.ts';
import { CommandRun, WorktreeView } from '../../../shared/worktrees.ts';
import type { Git } from '../../git/git.ts';
import { IncludedFiles } from '../../git/included.ts';
import { Kept } from '../../git/keeping.ts';
import { realPath } from '../../providers/folder.ts';
import type { Collection } from '../../store/collection.ts';
import { Topic } from '../../store/news.ts';
import type { Store } from '../../store/store.ts';
import { ProjectFiles } from './project-file.ts';

const orNothing = <Schema extends z.ZodType>(schema: Schema): z.ZodDefault<z.ZodNullable<Schema>> =>
  schema.nullable().default(null);

export const Worktree = z
  .object({
    id: z.string(),
    path: z.string(),
    /** The place in the worktree that matches the folder it was made from. */
    folder: z.string(),
    /** The repository's own git folder. */
    git_dir: z.string(),
    branch: z.string(),
    /** The commit that the branch started at. */
    base: z.string(),
    title: z.string().optional(),
    repository: z.string().optional(),
    into: orNothing(z.string()),
    first_port: orNothing(z.int()),
    agent_id: orNothing(z.string()),
    task_id: orNothing(z.string()),
    run_id: orNothing(z.string()),
    step: orNothing(z.string()),
    /** An agent chose what it holds, so even an approved set-up waits for the user. */
    has_agents_code: z.boolean().default(false),
    /** Stands for its files from `.worktreeinclude`, as the copying and the set-up left them. */
    included_stamp: orNothing(z.string()),
    /** Stands for its other ignored files, as the set-up left them. */
    unlisted_stamp: orNothing(z.string()),
    setup: orNothing(CommandRun),
    check: orNothing(CommandRun),
    /** The tree of the files that the last check began on, and its command. */
    checked: orNothing(z.object({ tree: z.string(), command: z.string() })),
    teardown: orNothing(CommandRun),
    /** `head` is where the worktree's branch was, of which a squash leaves no trace in git. */
    merged: orNothing(z.object({ into: z.string(), commit: z.string(), head: z.string() })),
    pull_request: orNothing(z.string()),
    kept: orNothing(Kept),
  })
  // Format 1 stored neither.
  .transform(({ title, repository, ...rest }) => ({
    ...rest,
    title: title ?? rest.branch,
    repository: repository ?? dirname(rest.git_dir),
  }));
export type Worktree = z.infer<typeof Worktree>;

export class WorktreeRecords {
  /** The id of one that is new, different or gone. */
  readonly changed: Topic<string>;
  readonly projects: ProjectFiles;
  readonly included: IncludedFiles;
  readonly #stored: Collection<Worktree>;
  readonly #busy = new Set<string>();

  constructor(store: Store, git: Git) {
    this.included = new IncludedFiles(git);
    this.changed = new Topic(store.news);
    this.projects = new ProjectFiles(store);
    this.#stored = store.collection('worktrees', Worktree);
  }

  /** Oldest first, the discarded too. */
  get all(): Worktree[] {
    return this.#stored.all();
  }

  /** Those that have a folder. */
  get open(): Worktree[] {
    return this.all.filter(({ kept }) => !kept);
  }

  find(id: string): Worktree | undefined {
    return this.#stored.get(id);
  }

  get(id: string): Worktree {
    const worktree = this.find(id);
    if (!worktree) throw new Refusal('not_found', `There is no worktree "${id}".`);
    return worktree;
  }

  getOpen(id: string): Worktree {
    const worktree = this.get(id);
    if (worktree.kept) throw new Refusal('conflict', `${worktree.branch} was discarded. Restore it first.`);
    return worktree;
  }

  around(folder: string): Worktree | undefined {
    return this.open.find((worktree) => isInside(folder, worktree));
  }

  /** The worktrees of the same step of a run, this one among them. */
  rivalsOf(worktree: Worktree): Worktree[] {
    if (worktree.run_id === null) return [worktree];
    return this.all.filter(({ run_id, step }) => run_id === worktree.run_id && step === worktree.step);
  }

  put(worktree: Worktree): Worktree {
    this.#stored.put(worktree);
    this.changed.publish(worktree.id);
    return worktree;
  }

  update(id: string, change: Partial<Worktree>): Worktree {
    return this.put({ ...this.get(id), ...change });
  }

  delete(id: string): void {
    this.#stored.delete(id);
    this.changed.publish(id);
  }

  /** Keeps a merge and a removal, or two of either, from meeting in one worktree. */
  async alone<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    if (this.#busy.has(id)) throw new Refusal('conflict', `${this.get(id).branch} is being merged or cleaned up.`);
    this.#busy.add(id);
    return work().finally(() => this.#busy.delete(id));
  }

  viewOf(worktree: Worktree): WorktreeView {
    const commands = worktree.kept ? null : this.projects.commandsOf(worktree);
    return WorktreeView.parse({ ...worktree, commands, kept_ref: worktree.kept?.ref ?? null });
  }
}

/** By where the folder really is, since a pane may name it through a link. */
export function isInside(folder: string, { path }: Worktree): boolean {
  return (realPath(folder) + sep).startsWith(path + sep);
}

/** What every program that Interlock starts in the worktree is told. */
export function variablesOf({ path, repository, first_port }: Worktree): Record<string, string> {
  return {
    INTERLOCK_WORKTREE: path,
    INTERLOCK_REPOSITORY: repository,
    ...(first_port !== null && { INTERLOCK_PORT: String(first_port) }),
  };
}
