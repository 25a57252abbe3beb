/** Files that git ignores and `.worktreeinclude` does not list, when their worktree goes. */
import { existsSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addSubmodule, git, makeRepository, write } from './support/repository.ts';
import { setUp } from './support/worktrees.ts';

const IGNORED = '*.local.md\n.env\nscratch/\nnode_modules/\ndist/\n*.pyc\n';
const BULK = {
  'node_modules/left-pad/index.js': '',
  'src/dist/retry.js': '',
  'src/retry.pyc': '',
  'scratch/node_modules/a.js': '',
  'py312/.gitignore': '*',
  'py312/pyvenv.cfg': '',
  'py312/lib/six.py': '',
};

const read = (folder: string, files: object) =>
  Object.fromEntries(Object.keys(files).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));

test('a discard keeps ignored work out of git, and a restore brings it back without the bulk', async () => {
  const { root, folder, worktrees } = setUp();
  write(folder, { '.gitignore': IGNORED, 'build/release.sh': '' });
  git(folder, 'add', '.');
  addSubmodule(root, folder);
  const { id, path } = await worktrees.create({ folder, branch: 'a' });
  const work = {
    'NOTES.local.md': 'secret 1',
    'scratch/deep/é 日本.sqlite': 'secret 2',
    'build/.env': 'secret 3',
    'vendor/lib/.env': 'secret 4',
  };
  write(path, { ...work, ...BULK, 'src/retry.ts': 'edited', 'vendor/lib/.git/info/exclude': '.env' });
  symlinkSync('nowhere', join(path, 'scratch/link'));
  const spike = git(makeRepository(join(path, 'scratch/spike'), 'build/first'), 'rev-parse', 'HEAD');

  await worktrees.discard(id);
  expect([existsSync(path), git(folder, 'log', '--all', '-m', '-p').includes('secret')]).toEqual([false, false]);
  await worktrees.restore(id);
  expect(read(path, work)).toEqual(work);
  expect(readlinkSync(join(path, 'scratch/link'))).toBe('nowhere');
  expect(git(join(path, 'scratch/spike'), 'rev-parse', 'HEAD')).toBe(spike);
  expect(Object.keys(BULK).filter((name) => existsSync(join(path, name)))).toEqual([]);
});

test.for(['remove', 'discard'] as const)('%s after a merge goes ahead, and keeps an ignored note', async (action) => {
  const { folder, worktrees } = setUp();
  write(folder, { '.git/info/exclude': IGNORED });
  const worktree = await worktrees.create({ folder, branch: 'a' });
  const { id, path } = worktree;
  const work = { 'NOTES.local.md': 'mine' };
  write(path, work);
  git(path, 'commit', '--allow-empty', '-m', 'Work');
  git(folder, 'merge', 'a');
  expect(await worktrees.contentsOf(worktree)).toBe('merged');

  await worktrees[action](id);
  expect([existsSync(path), git(folder, 'branch')]).toEqual([false, '* main']);
  await worktrees.restore(id);
  expect(read(path, work)).toEqual(work);
});

test('a removal that keeps ignored work still leaves a branch that is not merged', async () => {
  const { root, folder, worktrees } = setUp();
  write(folder, { '.git/info/exclude': IGNORED });
  const { id, path } = await worktrees.create({ folder, branch: 'a' });
  write(path, { '.env': 'A=1' });
  git(path, 'commit', '--allow-empty', '-m', 'Work');
  await worktrees.remove(id);
  expect([git(folder, 'log', '-1', '--format=%s', 'a'), readdirSync(join(root, 'kept', id))]).toEqual([
    'Work',
    ['.env'],
  ]);
  await worktrees.forget(id);
  expect(readdirSync(join(root, 'kept'))).toEqual([]);
});

test('a worktree with only bulk and unchanged copies leaves nothing behind', async () => {
  const { root, folder, worktrees } = setUp();
  write(folder, { '.git/info/exclude': IGNORED, '.worktreeinclude': '.env', '.env': 'A=1' });
  const { id, path } = await worktrees.create({ folder, branch: 'a' });
  write(path, BULK);
  await worktrees.remove(id);
  expect([worktrees.records.all, existsSync(join(root, 'kept'))]).toEqual([[], false]);
});
