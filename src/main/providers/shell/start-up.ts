/** Has a shell read one of our scripts after the user's own start-up files, which stay as they are. */
import { basename, join } from 'node:path';
import type { Environment, Launch } from '../provider.ts';

/** Flags that leave a shell reading commands from its terminal. With any other, it is started untouched. */
const INTERACTIVE_FLAG = /^(-[il]+|--(login|interactive|norc|noprofile|noediting|no-config))$/;
const RC_FLAGS = ['--rcfile', '--init-file'];

/** Null for a program that is not an interactive shell of a kind that we know. */
export function withStartUp(command: readonly string[], env: Environment, scripts: string): Launch | null {
  const [program = '', ...args] = command;
  const rcAt = args.findIndex((arg) => RC_FLAGS.includes(arg));
  const flags = rcAt === -1 ? args : args.toSpliced(rcAt, 2);
  if (!flags.every((flag) => INTERACTIVE_FLAG.test(flag))) return null;

  const reading = (script: string): Environment => ({ ENV: join(scripts, script), INTERLOCK_USER_ENV: env.ENV ?? '' });
  switch (basename(program)) {
    case 'bash': {
      // Apple's build does not read ENV in POSIX mode.
      if (process.platform === 'darwin' && program === '/bin/bash') return null;
      const rc = rcAt === -1 ? '~/.bashrc' : (args[rcAt + 1] ?? '');
      return {
        command: [program, '--posix', ...args],
        env: {
          ...reading('start.bash'),
          INTERLOCK_BASH_RC: flags.includes('--norc') ? '' : rc,
          INTERLOCK_BASH_PROFILE: flags.includes('--noprofile') ? '' : 'yes',
        },
      };
    }
    case 'zsh':
      return { command, env: { ZDOTDIR: join(scripts, 'zsh'), INTERLOCK_USER_ZDOTDIR: env.ZDOTDIR ?? '' } };
    case 'fish':
      return { command: [...command, '--init-command', 'source $INTERLOCK_SHELL_SCRIPTS/start.fish'], env: {} };
    case 'sh':
    case 'dash':
      return { command, env: reading('start.sh') };
    default:
      return null;
  }
}
