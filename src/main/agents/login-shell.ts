/** Asks the user's shell which variables its start-up files set. */
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { addAbortListener } from 'node:events';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Environment } from '../providers/provider.ts';
import { orElse } from '../terminal/or-else.ts';

/** A start-up file that hangs or asks a question must not keep panes from opening. */
const LOGIN_TIMEOUT_MS = 5000;
/** How long a pipe that something else keeps open is still read after the shell has ended. */
const LAST_OUTPUT_MS = 100;

/** Start-up files that enter a multiplexer look at these first, or they would enter it again in each of its windows. */
const IN_MULTIPLEXER: Environment = {
  // tmux deletes whatever is at this path to put its socket there, so it must be in a folder that does not exist.
  TMUX: `${join(tmpdir(), randomUUID(), 'socket')},0,0`,
  STY: '0.interlock',
  ZELLIJ: '0',
};

/** The shells whose `exec` an alias can replace: the flags that keep each from reading its files, and those files. */
const READ_BY_HAND: Record<string, { flags: string[]; files: string[] }> = {
  bash: {
    flags: ['--noprofile', '-i', '-l'],
    files: ['/etc/profile', '~/.bash_profile ~/.bash_login ~/.profile'],
  },
  zsh: {
    flags: ['-f', '-i', '-l'],
    files: ['zshenv', 'zprofile', 'zshrc', 'zlogin'].flatMap((name) => [
      ...(name === 'zshenv' ? [] : [`/etc/${name} /etc/zsh/${name}`]),
      `"\${ZDOTDIR:-$HOME}/.${name}"`,
    ]),
  },
  sh: { flags: ['-i'], files: ['/etc/profile', '~/.profile'] },
};

export async function loginEnvironment(env: Environment): Promise<Environment> {
  const shell = env.SHELL || '/bin/sh';
  const signal = AbortSignal.timeout(LOGIN_TIMEOUT_MS);
  const usual = await ask(shell, (report) => ['-i', '-l', '-c', report], env, signal);
  if (usual || signal.aborted) return usual ?? {};

  // The shell never came to our command, as when a start-up file ends in `exec tmux` or `exec fish`.
  const found = await ask(shell, (report) => stoppingAtExec(shell, report), { ...env, ...IN_MULTIPLEXER }, signal);
  return Object.fromEntries(Object.entries(found ?? {}).filter(([name]) => !(name in IN_MULTIPLEXER)));
}

/**
 * Arguments with which the shell reports at an `exec` in its files, and starts nothing. If that would have been another
 * shell, that one is asked next, since its own files may add to the PATH.
 */
function stoppingAtExec(shell: string, report: string): string[] {
  const known = READ_BY_HAND[basename(shell).replace('dash', 'sh')];
  if (!known) return ['-i', '-l', '-c', report];
  // The output is kept on descriptor 9, since a line like `exec tmux >/dev/null` would take the report with it.
  const script = `
    exec 9>&1
    __interlock_exec() {
      [ $# = 0 ] && return
      exec >&9
      ${report}
      for __word in "$@"; do
        case \${__word##*/} in bash | zsh | fish) exec "$__word" -i -l -c '${report}' ;; esac
      done
      exit
    }
    alias exec=__interlock_exec
    ${known.files.map(readingFirstOf).join('\n')}
    ${report}`;
  return [...known.flags, '-c', script];
}

function readingFirstOf(files: string): string {
  return `for __file in ${files}; do if [ -r "$__file" ]; then . "$__file"; break; fi; done`;
}

/** The last report that the shell made before it ended, or null if it made none. */
async function ask(
  shell: string,
  argsFor: (report: string) => string[],
  env: Environment,
  signal: AbortSignal,
): Promise<Environment | null> {
  // Start-up files may print anything, so the variables come between two marks.
  const mark = randomUUID();
  const child = spawn(shell, argsFor(`printf ${mark}; /usr/bin/env -0; printf ${mark}`), {
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
    // In a session of its own, or an interactive shell would take over the terminal that started us.
    detached: true,
  });
  // Its whole group, so that the command that it hangs in goes too.
  const timeLimit = addAbortListener(signal, () =>
    orElse(() => child.pid && process.kill(-child.pid, 'SIGKILL'), false),
  );
  let printed = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    printed += text;
  });
  await new Promise((done) => {
    child.on('error', done).on('close', done);
    // A daemon that a start-up file launches can keep the pipe open long after the shell has gone. An immediate comes
    // after Node has read its pipes, even when a stall has used up the time.
    child.on('exit', () => setTimeout(() => setImmediate(done), LAST_OUTPUT_MS));
  });
  timeLimit[Symbol.dispose]();
  child.stdout.destroy();
  const report = printed
    .split(mark)
    .slice(0, -1)
    .findLast((_, index) => index % 2 === 1);
  const variables = report?.split('\0').filter((entry) => entry.includes('='));
  return variables ? Object.fromEntries(variables.map((entry) => entry.split(/=(.*)/s, 2))) : null;
}
