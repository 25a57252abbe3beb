/** Prepares a shell's private folder, so that an agent typed into it asks to be tracked. See resources/shell. */
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment, Launch } from '../providers/provider.ts';
import { PROVIDERS } from '../providers/registry.ts';
import { withStartUp } from '../providers/shell/start-up.ts';
import type { LaunchRequest } from './launch.ts';

/** After this long the agent starts untracked. */
const ADOPT_TIMEOUT_SECONDS = 3;

export interface Integration extends Launch {
  /** While this file exists, the shell throws away unread input before its next prompt. */
  readonly unreadMark: string;
}

export function integrateShell({ command, env, appRoot }: LaunchRequest, scratch: string): Integration | null {
  const scripts = join(appRoot, 'resources', 'shell');
  const launch = withStartUp(command, env, scripts);
  if (!launch) return null;

  mkdirSync(join(scratch, 'bin'));
  for (const { id, converses } of PROVIDERS) {
    if (converses) symlinkSync(join(scripts, 'wrapper'), join(scratch, 'bin', id));
  }
  writeFileSync(join(scratch, 'adopt.curl'), adoptConfig(env), { mode: 0o600 });
  return {
    command: launch.command,
    env: {
      ...launch.env,
      INTERLOCK_BIN: join(appRoot, 'bin'),
      INTERLOCK_SHELL_DIR: scratch,
      INTERLOCK_SHELL_SCRIPTS: scripts,
    },
    unreadMark: join(scratch, 'unread'),
  };
}

/** Settings by which curl posts its standard input as the pane. In a file, the token is hidden from `ps`. */
function adoptConfig({ INTERLOCK_URL, INTERLOCK_TOKEN }: Environment): string {
  return [
    `url = "${INTERLOCK_URL}/v1/shell/adopt"`,
    `header = "Authorization: Bearer ${INTERLOCK_TOKEN}"`,
    'header = "Expect:"',
    'data-binary = "@-"',
    'noproxy = "*"',
    'silent',
    'fail',
    `max-time = ${ADOPT_TIMEOUT_SECONDS}`,
  ].join('\n');
}
