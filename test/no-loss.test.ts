/** Whatever state a worktree and the user's checkout are in, no merge, removal or discard loses a file's content. */
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asUser, gitIn } from '../src/main/git/git.ts';
import { Landing } from '../src/main/git/landing.ts';
import { orElse } from '../src/main/terminal/or-else.ts';
import { Refusal } from '../src/shared/refusal.ts';
import { addSubmodule, git, withAuthor, write } from './support/repository.ts';
import { setUp } from './support/worktrees.ts';

const env = { ...process.env, GIT_CONFIG_GLOBAL: '/nonexistent' };
const tools = { git: gitIn(env), usersGit: asUser('git', env), gh: asUser('gh', env) };

const FILES = ['src/retry.ts', 'shared.md', 'new.md', 'deep/é 日本.md', 'vendor/lib/src/retry.ts'];
const STEPS = {
  write: () => {},
  stage: (folder, file) => git(folder, 'add', '--', file),
  commit: (folder, file) => [git(folder, 'add', '--', file), git(folder, 'commit', '-m', 'Work', '--', file)],
  overlook: (folder, file) => git(folder, 'update-index', '--assume-unchanged', '--', file),
  skip: (folder, file) => git(folder, 'update-index', '--skip-worktree', '--', file),
  delete: (folder, file) => rmSync(join(folder, file)),
  detach: (folder) => git(folder, 'switch', '--detach'),
  nest: (folder) => git(folder, 'init', 'deep'),
  catchUp: (folder) => git(folder, 'merge', 'main'),
};
const COMMON = ['write', 'write', 'stage', 'commit', 'commit'];
const step = (kinds: string[], files: string[]) => fc.tuple(fc.constantFrom(...kinds), fc.constantFrom(...files));
const State = fc.record({
  submodule: fc.constantFrom('none', 'none', 'empty', 'checked out'),
  users: fc.array(step([...COMMON, 'overlook'], FILES.slice(0, -1)), { maxLength: 2 }),
  agents: fc.array(step([...COMMON, ...Object.keys(STEPS)], FILES), { minLength: 1, maxLength: 4 }),
});

/** Every text in a checkout's files. Each was written once, so it can be followed wherever it goes. */
function textsIn(folder: string) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/\/\.git(\/|$)/.test(join(entry.parentPath, entry.name)))
    .flatMap((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8').match(/text \d+;/g) ?? [])
    .sort();
}

async function play(action: string, { submodule, users, agents }) {
  const { root, folder, worktrees } = setUp(env);
  write(withAuthor(folder), { 'shared.md': 'start\n' });
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'Share');
  if (submodule !== 'none') addSubmodule(root, folder);
  if (submodule === 'empty') git(folder, 'submodule', 'deinit', 'vendor/lib');
  const worktree = await worktrees.create({ folder, branch: 'work' });
  const { id, path } = worktree;
  let count = 0;
  for (const [place, steps] of [
    [folder, users],
    [path, agents],
  ]) {
    for (const [kind, file] of steps) {
      write(place, { [file]: `text ${++count};\n` });
      orElse(() => STEPS[kind](place, file), null);
    }
  }

  const [mine, theirs, main] = [textsIn(folder), textsIn(path), git(folder, 'rev-parse', 'main')];
  const staged = git(folder, 'diff', '--cached');
  const merge = async () => {
    const landing = new Landing(tools, path, 'work', 'main');
    await worktrees.requireKeepable(worktree);
    await landing.rehearse();
    await landing.commitWork('Work');
    await landing.merge(action as 'merge', 'Work');
  };
  const refusal = await (action in worktrees ? worktrees[action](id) : merge()).catch((error) => error);
  if (refusal) expect(refusal).toBeInstanceOf(Refusal);

  // What the user had committed may give way to the merge, and is then in the history.
  const history = git(folder, 'log', '--branches', '-m', '-p');
  const isLost = (now: string[]) => (text: string) => !now.includes(text) && !history.includes(text);
  expect(mine.filter(isLost(textsIn(folder)))).toEqual([]);
  expect(git(folder, 'diff', '--cached')).toBe(staged);
  if (refusal) {
    expect([textsIn(folder), textsIn(path), git(folder, 'rev-parse', 'main')]).toEqual([mine, theirs, main]);
  } else if (worktrees.records.find(id)?.kept) {
    expect(existsSync(path)).toBe(false);
    git(folder, 'gc', '--quiet', '--prune=now');
    expect(textsIn((await worktrees.restore(id)).path)).toEqual(theirs);
  } else {
    // After a merge, the worktree is cleaned up too.
    if (worktrees.records.find(id)) await worktrees.remove(id).catch(() => {});
    const remaining = git(folder, 'log', '--branches', '-m', '-p');
    expect(theirs.filter((text) => !textsIn(path).includes(text) && !remaining.includes(text))).toEqual([]);
  }
  return refusal ? 'refused' : 'done';
}

const numRuns = Number(process.env.STATES ?? 10);

test.for(['merge', 'squash', 'remove', 'discard'].map((action, seed) => [action, seed] as const))(
  '%s loses no content',
  { timeout: numRuns * 12_000 },
  async ([action, seed]) => {
    const outcomes = new Set();
    const plain = { submodule: 'none', users: [], agents: [['commit', 'new.md']] };
    const holds = async (state) => void outcomes.add(await play(action, state));
    await fc.assert(fc.asyncProperty(State, holds), { seed, numRuns, endOnFailure: true, examples: [[plain]] });
    expect([...outcomes].sort()).toEqual(['done', 'refused']);
  },
);
