import { CommandLine, type Syntax } from '../command-line.ts';
import { SWITCHES } from './launch.ts';

const SYNTAX: Syntax = {
  switches: SWITCHES,
  lists: `--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file --mcp-config
    --tools`.split(/\s+/),
  once: '-c --continue -r --resume --session-id --fork-session --from-pr --teleport --file --cloud --environment'.split(
    ' ',
  ),
  founding: ['-w', '--worktree', '--tmux'],
};

export function resume(command: readonly string[], conversation: string | null): string[] {
  return new CommandLine(command, 'claude').again(SYNTAX, conversation ? ['--resume', conversation] : []);
}
