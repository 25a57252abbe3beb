import { CommandLine, type Syntax } from '../command-line.ts';

const SYNTAX: Syntax = {
  switches: `--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --bare --brief --chrome -c
    --continue --dangerously-skip-permissions --disable-slash-commands --exclude-dynamic-system-prompt-sections
    --fork-session --ide --no-chrome --restricted --safe-mode --strict-mcp-config --tmux --verbose`.split(/\s+/),
  lists: `--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file --mcp-config
    --tools`.split(/\s+/),
  once: '-c --continue -r --resume --session-id --fork-session --from-pr --teleport --file'.split(' '),
};

export function resume(command: readonly string[], conversation: string | null): string[] {
  return new CommandLine(command, 'claude').again(SYNTAX, conversation ? ['--resume', conversation] : []);
}
