import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export function git(folder: string, ...args: string[]) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgSign=false'];
  return execFileSync('git', ['-C', folder, ...identity, ...args], { encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** A repository with one commit, which holds `src/retry.ts`. */
export function makeRepository(folder: string, branch = 'main') {
  mkdirSync(join(folder, 'src'), { recursive: true });
  writeFileSync(join(folder, 'src/retry.ts'), 'export const DELAY = 1000;\n');
  git(folder, 'init', '--initial-branch', branch);
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'Retry failed requests');
  return folder;
}
