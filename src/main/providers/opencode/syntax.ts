/** opencode's command line. */
import { type Syntax, words } from '../command-line.ts';

export const SYNTAX: Syntax = {
  program: 'opencode',
  // Any other operand is `attach`, `pr` or the project's folder.
  subcommands: words(`acp agent auth completion db debug export github import mcp models plug plugin providers run serve
    session stats uninstall upgrade web`),
  exiting: ['-v', '--version', '-h', '--help'],
  resumeWith: '--session',
  switches: words('--auto -c --continue --fork --mdns --mini --no-replay --print-logs --pure --standalone'),
  once: ['-s', '--session', '-c', '--continue', '--fork', '--prompt'],
};
