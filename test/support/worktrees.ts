/** A repository and its worktrees, with no core around them. */
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { gitIn } from '../../src/main/git/git.ts';
import { Worktrees } from '../../src/main/orchestration/worktrees/worktrees.ts';
import { Store } from '../../src/main/store/store.ts';
import { makeRepository } from './repository.ts';

export function setUp(env = process.env) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'interlock-')));
  const store = new Store(root);
  onTestFinished(() => {
    store.close();
    rmSync(root, { recursive: true, force: true });
  });
  return { root, folder: makeRepository(join(root, 'my shop')), worktrees: new Worktrees(store, root, gitIn(env)) };
}
