import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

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
