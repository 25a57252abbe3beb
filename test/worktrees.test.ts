import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BranchWatch } from '../src/main/git/branch-watch.ts';
import { gitIn } from '../src/main/git/git.ts';
import { addSubmodule, git, makeRepository, write } from './support/repository.ts';
import { setUp } from './support/worktrees.ts';

test('worktrees made at once get their own folders and branches, at the same place in the repository', async () => {
  const { root, folder, worktrees } = setUp({ ...process.env, GIT_DIR: '/nowhere' });
  const made = await Promise.all(
    ['fix/a', 'fix-a'].map((branch) => worktrees.create({ folder: join(folder, 'src'), branch })),
  );
  expect(made.map((each) => [each.folder, git(each.path, 'branch', '--show-current')])).toEqual([
    [join(root, 'worktrees/my shop/fix-a/src'), 'fix/a'],
    [join(root, 'worktrees/my shop/fix-a-2/src'), 'fix-a'],
  ]);
});

test('each refusal names its cause and leaves no branch behind', async () => {
  const { root, folder, worktrees } = setUp();
  git(root, 'init', 'unborn');
  const refusals = [
    [{ folder: root, branch: 'a' }, 'needs a git repository'],
    [{ folder: join(root, 'gone'), branch: 'a' }, 'There is no folder'],
    [{ folder: join(root, 'unborn'), branch: 'a' }, 'no commit yet'],
    [{ folder, branch: 'main' }, 'already exists'],
    [{ folder, branch: 'two words' }, 'not a valid name'],
    [{ folder, branch: '--force' }, 'not a valid name'],
    [{ folder, branch: '../up' }, 'not a valid name'],
    [{ folder, branch: 'a', base: '--all' }, 'no commit "--all"'],
    [{ folder, branch: 'a', base: 'v9' }, 'no commit "v9"'],
  ] as const;
  for (const [request, cause] of refusals) await expect(worktrees.create(request)).rejects.toThrow(cause);
  expect(git(folder, 'branch')).toBe('* main');
  await expect(setUp({ PATH: root }).worktrees.create({ folder, branch: 'a' })).rejects.toThrow('git was not found');
});

test('the diff holds committed and untracked work, and stages nothing', async () => {
  const { folder, worktrees } = setUp();
  const { id, path } = await worktrees.create({ folder, branch: 'a' });
  expect((await worktrees.diff(id)).join('')).toBe('');
  writeFileSync(join(path, 'src/retry.ts'), 'export const DELAY = 250;\n');
  git(path, 'commit', '-am', 'Retry sooner');
  writeFileSync(join(path, 'café.md'), 'notes\n');
  expect((await worktrees.diff(id)).join('')).toMatch(/b\/café\.md.*\+notes.*\+export const DELAY = 250;\n$/s);
  expect(git(path, 'status', '--porcelain')).toMatch(/^\?\? /);
});

test('the diff holds an edit that kept the size, made in the second of the last commit', async () => {
  const { folder, worktrees } = setUp();
  git(folder, 'config', 'core.trustctime', 'false');
  const { id, path } = await worktrees.create({ folder, branch: 'a' });
  const [file, second] = [join(path, 'src/retry.ts'), 1_700_000_000];
  utimesSync(file, second, second);
  git(path, 'add', '.');
  writeFileSync(file, 'export const DELAY = 2500;\n');
  for (const each of [file, git(path, 'rev-parse', '--git-path', 'index')]) utimesSync(each, second, second);
  expect((await worktrees.diff(id)).join('')).toContain('+export const DELAY = 2500');
});

test('a checkout that fails leaves no branch behind', async () => {
  const { root, folder } = setUp();
  writeFileSync(join(root, 'config'), '[filter "broken"]\nsmudge = false\nrequired = true\n');
  writeFileSync(join(folder, '.git/info/attributes'), '*.ts filter=broken\n');
  const { worktrees } = setUp({ ...process.env, GIT_CONFIG_GLOBAL: join(root, 'config') });
  await expect(worktrees.create({ folder, branch: 'a' })).rejects.toThrow('smudge filter broken failed');
  expect(git(folder, 'branch')).toBe('* main');
});

test('removal refuses to lose work, and keeps the branch', async () => {
  const { folder, worktrees } = setUp();
  const { id, path } = await worktrees.create({ folder, branch: 'a' });
  writeFileSync(join(path, 'notes.md'), 'notes\n');
  await expect(worktrees.remove(id)).rejects.toThrow(/uncommitted work.*notes\.md/s);
  git(path, 'switch', '--detach');
  git(path, 'add', '.');
  git(path, 'commit', '-m', 'Add notes');
  await expect(worktrees.remove(id)).rejects.toThrow('on no branch');
  git(path, 'switch', '-C', 'a');
  await worktrees.remove(id);
  expect([existsSync(path), git(folder, 'show', 'a:notes.md')]).toEqual([false, 'notes']);
  await expect(worktrees.diff(id)).rejects.toThrow('There is no worktree');
});

test('a folder’s branch is followed from before it is a repository', async () => {
  const folder = join(setUp().root, 'fresh');
  mkdirSync(folder);
  let branch: string | null | undefined;
  const watch = new BranchWatch(folder, gitIn(process.env), (now) => {
    branch = now;
  });
  onTestFinished(() => watch.dispose());
  const becomes = (name: string | null) => expect.poll(() => branch, { timeout: 20_000 }).toBe(name);
  await becomes(null);
  makeRepository(folder);
  await becomes('main');
  git(folder, 'switch', '-c', 'next');
  await becomes('next');
  git(folder, 'switch', '--detach');
  await becomes(git(folder, 'rev-parse', '--short', 'HEAD'));
});

test('no hook, monitor, filter or diff program of a repository is run, even in a submodule', async () => {
  const { root, folder, worktrees } = setUp();
  const [log, program] = [join(root, 'ran'), join(root, 'program')];
  const script = `#!/bin/sh\necho "$0 $*" >> '${log}'\n`;
  writeFileSync(log, '');
  writeFileSync(program, script, { mode: 0o755 });
  writeFileSync(join(folder, '.gitattributes'), '*.ts filter=a=b diff=own\n*.md filter=later\n');
  writeFileSync(join(folder, 'notes.md'), 'notes\n');
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'Add attributes');
  const plain = await worktrees.create({ folder, branch: 'plain' });
  const inner = makeRepository(join(plain.path, 'inner'));
  git(plain.path, 'add', 'inner');
  writeFileSync(join(inner, '.gitattributes'), '*.ts filter=inner\n');
  writeFileSync(join(inner, 'src/retry.ts'), 'export const DELAY = 2000;\n');
  git(inner, 'config', 'filter.inner.clean', program);
  writeFileSync(join(root, 'later'), `[filter "later"]\nsmudge = ${program}\nclean = ${program}\n`);
  git(folder, 'config', 'includeIf.onbranch:a.path', join(root, 'later'));
  git(folder, 'config', 'filter.a=b.required', 'true');
  for (const key of ['core.fsmonitor', 'filter.a=b.clean', 'filter.a=b.smudge', 'diff.own.textconv', 'diff.external']) {
    git(folder, 'config', key, program);
  }
  mkdirSync(join(folder, '.git/hooks'), { recursive: true });
  for (const hook of ['post-checkout', 'post-index-change', 'reference-transaction']) {
    writeFileSync(join(folder, '.git/hooks', hook), script, { mode: 0o755 });
  }

  const { id, path } = await worktrees.create({ folder, branch: 'a' });
  writeFileSync(join(path, 'src/retry.ts'), 'export const DELAY = 2500;\n');
  writeFileSync(join(path, ':(top)--new.ts'), 'new\n');
  expect((await worktrees.diff(id)).join('')).toMatch(/\+new.*\+export const DELAY = 2500/s);
  await expect(worktrees.remove(id)).rejects.toThrow('uncommitted work');
  writeFileSync(join(path, 'src/retry.ts'), 'export const DELAY = 1000;\n');
  rmSync(join(path, ':(top)--new.ts'));
  await worktrees.remove(id);
  expect((await worktrees.diff(plain.id)).join('')).toContain('Subproject commit');
  await expect(worktrees.remove(plain.id)).rejects.toThrow('uncommitted work');
  expect(readFileSync(log, 'utf8')).toBe('');
});

test('the user’s own filter still runs, even where the repository names another in its place', async () => {
  const { root, folder } = setUp();
  writeFileSync(join(root, 'config'), '[filter "shout"]\nsmudge = tr a-z A-Z\n');
  writeFileSync(join(folder, '.gitattributes'), '*.ts filter=shout\n');
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'Add attributes');
  git(folder, 'config', 'filter.shout.smudge', 'echo replaced');
  const { worktrees } = setUp({ ...process.env, GIT_CONFIG_GLOBAL: join(root, 'config') });
  const { path } = await worktrees.create({ folder, branch: 'a' });
  expect(readFileSync(join(path, 'src/retry.ts'), 'utf8')).toBe('EXPORT CONST DELAY = 1000;\n');
});

test.for([
  ['Fix the flaky login test. It fails one run in ten.', 'interlock/fix-flaky-login-test', 'Fix the flaky login test'],
  ['# Résumé: ../.. @{u} ~^\nmore', 'interlock/résumé-u', 'Résumé: ../.. @{u} ~^'],
  ['修复登录', 'interlock/修复登录', '修复登录'],
  ['?!', 'interlock/work', '?!'],
])('the names for %j come from its words, and are never taken', async ([purpose, branch, title]) => {
  const { root, folder, worktrees } = setUp();
  const [first, second] = await Promise.all([1, 2].map(() => worktrees.create({ folder, purpose })));
  const path = join(root, 'worktrees/my shop', branch.slice('interlock/'.length));
  expect(first).toMatchObject({ branch, title, path, into: 'main' });
  expect(second).toMatchObject({ branch: `${branch}-2`, path: `${path}-2` });
  expect(Math.abs(first.first_port - second.first_port)).toBeGreaterThanOrEqual(10);
});

test('a worktree gets the files that .worktreeinclude matches and git ignores, however that list was saved', async () => {
  const { root, folder, worktrees } = setUp();
  write(folder, { '.gitignore': '.env*\nlocal/\nbuild/\nlinked\n' });
  symlinkSync(root, join(folder, 'linked'));
  git(folder, 'add', '--force', '.');
  git(folder, 'commit', '-m', 'Ignore');
  rmSync(join(folder, 'linked'));
  const names = ['.env', 'src/.env', '.env.big', 'local/a b.json', 'build/out', 'notes', 'linked/escaped', 'only-here'];
  write(folder, Object.fromEntries(names.map((name) => [name, name])));
  write(folder, { '.gitignore': '.env*\nlocal/\nbuild/\nlinked\nonly-here\n' });
  write(folder, {
    '.worktreeinclude': '\ufeff.env*\r\n!.env.big\r\n# Also:\r\nlocal/\r\nnotes\r\nlinked/\r\nonly-here',
  });

  const { path } = await worktrees.create({ folder, branch: 'a' });
  expect(names.filter((name) => existsSync(join(path, name)))).toEqual(['.env', 'src/.env', 'local/a b.json']);
});

test('a copied file that was changed is work: it stops a removal, and outlasts a discard outside git', async () => {
  const { folder, worktrees } = setUp();
  write(folder, { '.git/info/exclude': '.env', '.worktreeinclude': '.env', '.env': 'A=1' });
  const { id, path } = await worktrees.create({ folder, branch: 'a' });
  write(path, { '.env': 'A=secret' });
  await expect(worktrees.remove(id)).rejects.toThrow('.env');
  await worktrees.discard(id);
  expect(git(folder, 'log', '--all', '-p')).not.toContain('secret');
  await worktrees.restore(id);
  expect(readFileSync(join(path, '.env'), 'utf8')).toBe('A=secret');
});

test('a file in a submodule’s empty folder is shown and kept', async () => {
  const { root, folder, worktrees } = setUp();
  addSubmodule(root, folder);
  git(folder, 'submodule', 'deinit', 'vendor/lib');
  const { id, path } = await worktrees.create({ folder, branch: 'a' });
  write(path, { 'vendor/lib/notes.md': 'mine\n' });
  expect((await worktrees.diff(id)).join('')).toMatch(/b\/vendor\/lib\/notes.md.*\+mine/s);
  await expect(worktrees.remove(id)).rejects.toThrow('vendor/lib/notes.md');
  await worktrees.discard(id);
  expect(existsSync(path)).toBe(false);
  await worktrees.restore(id);
  expect(readFileSync(join(path, 'vendor/lib/notes.md'), 'utf8')).toBe('mine\n');
});

test('a submodule is checked out, its edits are shown, and the worktree can go once it is clean', async () => {
  const { root, folder, worktrees } = setUp();
  addSubmodule(root, folder);
  const { id, path } = await worktrees.create({ folder, branch: 'a' });
  const inner = join(path, 'vendor/lib');
  expect([(await worktrees.diff(id)).join(''), git(path, 'status', '--porcelain')]).toEqual(['', '']);
  expect(git(inner, 'remote', 'get-url', 'origin')).toBe(join(root, 'lib'));

  write(inner, { 'src/retry.ts': 'edited\n' });
  expect((await worktrees.diff(id)).join('')).toMatch(/b\/vendor\/lib\/src\/retry.ts.*-export.*\+edited/s);
  await expect(worktrees.remove(id)).rejects.toThrow('vendor/lib');
  git(inner, 'commit', '-am', 'Only here');
  git(path, 'commit', '-am', 'Move the submodule');
  await expect(worktrees.discard(id)).rejects.toThrow(/nowhere else.*vendor\/lib/s);
  git(inner, 'reset', '--hard', 'HEAD~');
  git(path, 'reset', '--hard', 'main');
  await worktrees.remove(id);
  expect([existsSync(path), git(folder, 'branch')]).toEqual([false, '* main']);
});

test('`git init` in a subfolder, a Latin-1 name and a 70 MB change hide nothing else', async () => {
  const { folder, worktrees } = setUp();
  const { id, path } = await worktrees.create({ folder, branch: 'a' });
  git(path, 'init', 'spike');
  write(path, { 'spike/try.txt': 'trying\n', 'src/retry.ts': 'the rest\n', 'committed.log': 'a line\n'.repeat(1e7) });
  git(path, 'add', 'committed.log');
  write(path, { 'huge.log': 'another\n'.repeat(9e6) });
  if (process.platform === 'linux') writeFileSync(Buffer.from(join(path, 'café.txt'), 'latin1'), 'the rest\n');

  const diff = (await worktrees.diff(id)).join('');
  expect(diff).toMatch(/committed.log differ.*huge.log differ.*\+the rest.*b\/spike\/try.txt.*\+trying/s);
  expect(diff.match(/\+the rest/g)).toHaveLength(process.platform === 'linux' ? 2 : 1);
  await expect(worktrees.discard(id)).rejects.toThrow('spike');
});

test('a worktree whose folder was deleted by hand can be removed, and its commits stay', async () => {
  const { folder, worktrees } = setUp();
  const worktree = await worktrees.create({ folder, branch: 'a' });
  git(worktree.path, 'commit', '--allow-empty', '-m', 'Work');
  rmSync(worktree.path, { recursive: true });
  expect(await worktrees.contentsOf(worktree)).toBe('missing');
  await worktrees.discard(worktree.id);
  expect([worktrees.records.all, git(folder, 'log', '-1', '--format=%s', 'a')]).toEqual([[], 'Work']);
});

test('a copied file is no work when only the user has changed theirs', async () => {
  const { folder, worktrees } = setUp();
  write(folder, { '.git/info/exclude': '.env', '.worktreeinclude': '.env', '.env': 'A=1' });
  const worktree = await worktrees.create({ folder, branch: 'a' });
  write(folder, { '.env': 'A=2' });
  expect(await worktrees.contentsOf(worktree)).toBe('empty');
});

test('a copied file that is no longer ignored outlasts a discard outside git', async () => {
  const { folder, worktrees } = setUp();
  write(folder, { '.gitignore': '.env', '.worktreeinclude': '.env', '.env': 'A=secret' });
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'Ignore');
  const { id, path } = await worktrees.create({ folder, branch: 'a' });
  write(path, { '.gitignore': 'dist' });
  await worktrees.discard(id);
  expect(git(folder, 'log', '--all', '-m', '-p')).not.toContain('secret');
  await worktrees.restore(id);
  expect(readFileSync(join(path, '.env'), 'utf8')).toBe('A=secret');
});

test('files outside a sparse checkout outlast a discard, even one called HEAD', async () => {
  const { folder, worktrees } = setUp();
  write(folder, { 'docs/old.md': 'old\n', 'docs/other.md': 'other\n' });
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'Document');
  git(folder, 'sparse-checkout', 'set', 'src');
  const { id, path } = await worktrees.create({ folder, branch: 'a' });
  write(path, { 'docs/old.md': 'edited\n', 'docs/HEAD': 'new\n', HEAD: 'new\n' });
  const before = (await worktrees.diff(id)).join('');
  await worktrees.discard(id);
  await worktrees.restore(id);
  expect(before).toMatch(/docs\/HEAD.*\+edited\n$/s);
  expect([(await worktrees.diff(id)).join(''), existsSync(join(path, 'docs/other.md'))]).toEqual([before, false]);
});

test('a discard that git refuses changes nothing, and one that deletes only part of the folder keeps the work', async () => {
  // As git does at a file that it may not delete, this forgets the worktree, leaves part of it, and fails.
  const halfway = '[ "$2" = remove ] && { git "$@" || exit; mkdir "$4"; echo Permission denied >&2; exit 255; }';
  const { root: bin } = setUp();
  write(bin, { git: `#!/bin/sh\nPATH=\${PATH#*:}\n${halfway}\nexec git "$@"\n` });
  const { folder, worktrees } = setUp({ ...process.env, PATH: `${bin}:${process.env.PATH}` });
  const { id, path } = await worktrees.create({ folder, branch: 'a' });
  write(path, { 'notes.md': 'mine\n' });
  git(folder, 'worktree', 'lock', path);
  await expect(worktrees.discard(id)).rejects.toThrow('locked');
  expect([worktrees.records.get(id).kept, git(folder, 'for-each-ref', 'refs/interlock')]).toEqual([null, '']);

  git(folder, 'worktree', 'unlock', path);
  await expect(worktrees.discard(id)).rejects.toThrow(/Delete .* yourself.*Permission denied/s);
  expect(readFileSync(join((await worktrees.restore(id)).path, 'notes.md'), 'utf8')).toBe('mine\n');
});

test('the diff leaves out what the worktree took from the base’s upstream', async () => {
  const { folder, worktrees } = setUp();
  const { id, path } = await worktrees.create({ folder, branch: 'a' });
  write(path, { 'theirs.md': 'theirs\n' });
  git(path, 'add', '.');
  git(path, 'commit', '-m', 'Pulled');
  git(folder, 'remote', 'add', 'origin', folder);
  git(folder, 'update-ref', 'refs/remotes/origin/main', 'a');
  git(folder, 'branch', '--set-upstream-to', 'origin/main');
  expect((await worktrees.diff(id)).join('')).toBe('');
});

test('what an unfinished rebase has set aside outlasts the worktree', async () => {
  const { folder, worktrees } = setUp();
  const { id, path } = await worktrees.create({ folder, branch: 'a' });
  write(path, { 'src/retry.ts': 'set aside\n' });
  git(path, '-c', 'sequence.editor=echo break >', 'rebase', '--interactive', '--autostash', 'main');
  await worktrees.discard(id);
  expect(git(folder, 'show', 'stash:src/retry.ts')).toBe('set aside');
});
