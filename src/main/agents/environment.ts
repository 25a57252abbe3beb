/** The environment that panes start from. */
import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, resolve } from 'node:path';
import type { Environment } from '../providers/provider.ts';
import { PROVIDERS } from '../providers/registry.ts';
import { loginEnvironment } from './login-shell.ts';

/** What describes one shell or one pane, and would be false in any other. */
const LOCAL = /^(INTERLOCK_(URL|TOKEN|AGENT|TASK|WORKTREE|REPOSITORY|PORT)|COLUMNS|LINES|SHLVL|PWD|OLDPWD|_)$/;
/** What describes our own process, or the terminal that started it. Start-up files may set their own, which stay. */
const FROM_LAUNCHER = /^(ELECTRON_|npm_|TERM_|TMUX|ZELLIJ|KITTY_|WEZTERM_|GHOSTTY_|ITERM_|VSCODE_|(VTE_VERSION|STY)$)/;

/** For an app that a launcher started with no locale. macOS has had `C.UTF-8` only since version 15. */
const LANG = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';
const TERMINAL: Environment = { TERM: 'xterm-256color', COLORTERM: 'truecolor', TERM_PROGRAM: 'Interlock' };

/** Our own environment and the login shell's. An app that a launcher started has little more than a bare PATH. */
export async function paneEnvironment(own: NodeJS.ProcessEnv): Promise<Environment> {
  const inherited = inheritable(own, [LOCAL, FROM_LAUNCHER]);
  const login = inheritable(await loginEnvironment(inherited), [LOCAL]);
  const [ownPath = [], loginPath = []] = [inherited, login].map(({ PATH }) => PATH?.split(delimiter) ?? []);
  // Folders that only our own PATH has were put there on purpose, and some systems' login files would drop them.
  const path = new Set([...ownPath.filter((folder) => !loginPath.includes(folder)), ...loginPath]);
  return { LANG, ...inherited, ...login, PATH: [...path].join(delimiter), ...TERMINAL };
}

/** Where a shell in `cwd` would find the program. */
export function findProgram(program: string, { PATH = '' }: Environment, cwd: string): string | null {
  const folders = program.includes('/') ? [''] : PATH.split(delimiter);
  return folders.map((folder) => resolve(cwd, folder, program)).find(isExecutable) ?? null;
}

/** A folder as a person would write it, made absolute. */
export function expandFolder(folder: string, { HOME = homedir() }: Environment): string {
  return resolve(HOME, folder.replace(/^~(\/+|$)/, ''));
}

function inheritable(env: NodeJS.ProcessEnv, unwanted: RegExp[]): Environment {
  const envMarkers = PROVIDERS.flatMap((provider) => provider.envMarkers ?? []);
  const kept = Object.entries(env).filter(
    ([name]) => !envMarkers.includes(name) && !unwanted.some((pattern) => pattern.test(name)),
  );
  return Object.fromEntries(kept) as Environment;
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
