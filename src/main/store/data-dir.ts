import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';

/** Where Interlock keeps its data when no `--data-dir` is given. */
export function defaultDataDir(env: NodeJS.ProcessEnv = process.env, platform: string = process.platform): string {
  if (env.INTERLOCK_DATA_DIR) return resolve(env.INTERLOCK_DATA_DIR);
  if (platform === 'darwin') return macDataDir();
  // The XDG specification says to ignore a relative path.
  const { XDG_DATA_HOME = '' } = env;
  return join(isAbsolute(XDG_DATA_HOME) ? XDG_DATA_HOME : join(homedir(), '.local', 'share'), 'interlock');
}

/** The path of macOS's data folder has a space in it, which breaks node-gyp and many a project's scripts. */
export function worktreesDir(dataDir: string): string {
  return dataDir === macDataDir() ? join(homedir(), '.interlock', 'worktrees') : join(dataDir, 'worktrees');
}

function macDataDir(): string {
  return join(homedir(), 'Library', 'Application Support', 'Interlock');
}
