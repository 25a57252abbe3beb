/** A repository and its worktrees, with no core around them. */
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { gitIn } from '../../src/main/git/git.ts';
import { Worktrees } from '../../src/main/orchestration/worktrees/worktrees.ts';
import { Store } from '../../src/main/store/store.ts';
import { git, makeRepository } from './repository.ts';

export function setUp(env = process.env) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'interlock-')));
  const store = new Store(root);
  onTestFinished(() => {
    store.close();
    rmSync(root, { recursive: true, force: true });
  });
  return { root, folder: makeRepository(join(root, 'my shop')), worktrees: new Worktrees(store, root, gitIn(env)) };
}

/** A text that starts with `#!` becomes a program. */
export function write(folder: string, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** Commits `vendor/lib`, checked out from a repository in `root`. */
export function addSubmodule(root: string, folder: string) {
  git(folder, '-c', 'protocol.file.allow=always', 'submodule', 'add', makeRepository(join(root, 'lib')), 'vendor/lib');
  git(folder, 'commit', '-m', 'Add the library');
}

/** For the commits that Interlock makes as the user. */
export function withAuthor(folder: string) {
  git(folder, 'config', 'user.name', 'Test');
  git(folder, 'config', 'user.email', 'test@example.com');
  return folder;
}
