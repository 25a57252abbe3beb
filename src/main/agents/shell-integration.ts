/** Prepares a shell's private folder, so that an agent typed into it asks to be tracked. See resources/shell. */
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { AgentEvent } from '../../shared/events.ts';
import type { Environment, Launch, LaunchContext } from '../providers/provider.ts';
import { PROVIDERS } from '../providers/registry.ts';
import { withStartUp } from '../providers/shell/start-up.ts';

/** After this long the agent starts untracked. */
const ADOPT_TIMEOUT_SECONDS = 3;
/** What every program takes an unset `XDG_DATA_DIRS` to mean. */
const USUAL_DATA_DIRS = '/usr/local/share:/usr/share';

/**
 * While this file exists, a pane's shell throws away waiting input before its next prompt. It would otherwise run, as
 * commands, a paste that a typed agent left behind.
 */
export class DrainFlag {
  readonly #file: string;
  /** Since the last write, this prompt has been either confirmed or reported as submitted. A slow agent turns that order round. */
  #halfDone: string | null = null;

  /** `scratch` is the shell's private folder. */
  constructor(scratch: string) {
    this.#file = join(scratch, 'drain');
  }

  /** Comes before every automatic write to a typed agent. False if it failed, and then nothing may be written. */
  raise(): boolean {
    this.#halfDone = null;
    try {
      writeFileSync(this.#file, '');
      return true;
    } catch {
      return false;
    }
  }

  /**
   * Lowers the flag once a prompt is confirmed and read to its last byte, so that what the user types ahead can stay. A
   * prompt can be confirmed while a second Enter still waits, so `isAllRead` is asked too.
   */
  hear(event: AgentEvent, isAllRead: () => boolean): void {
    const isConfirmed = event.kind === 'submission_changed' && event.state === 'confirmed';
    if (!isConfirmed && event.kind !== 'control_prompt_submitted') return;
    if (event.submission_id !== this.#halfDone) this.#halfDone = event.submission_id;
    else if (isAllRead()) rmSync(this.#file, { force: true });
  }
}

export function integrateShell({ command, env, appRoot, scratch }: LaunchContext): Launch | null {
  const scripts = join(appRoot, 'resources', 'shell');
  const launch = withStartUp(command, env, scripts);
  if (!launch) return null;

  mkdirSync(join(scratch, 'bin'));
  for (const { id, isInteractive } of PROVIDERS) {
    if (isInteractive) symlinkSync(join(scripts, 'wrapper'), join(scratch, 'bin', id));
  }
  writeFileSync(join(scratch, 'adopt.curl'), adoptConfig(env), { mode: 0o600 });
  return {
    command: launch.command,
    env: {
      ...launch.env,
      INTERLOCK_BIN: join(appRoot, 'bin'),
      INTERLOCK_SHELL_DIR: scratch,
      INTERLOCK_SHELL_SCRIPTS: scripts,
      // A fish that the shell becomes looks there for files to read.
      XDG_DATA_DIRS: [env.XDG_DATA_DIRS || USUAL_DATA_DIRS, join(scripts, 'share')].join(delimiter),
    },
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
