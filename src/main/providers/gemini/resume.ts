import { CommandLine, type Syntax } from '../command-line.ts';

export const SYNTAX: Syntax = {
  switches: `-d --debug -s --sandbox --no-sandbox -y --yolo --skip-trust --screen-reader --raw-output
    --accept-raw-output-risk`.split(/\s+/),
  once: ['-r', '--resume', '--session-file', '--session-id', '-i', '--prompt-interactive'],
  founding: ['-w', '--worktree'],
};

export function resume(command: readonly string[], conversation: string | null): string[] {
  return new CommandLine(command, 'gemini').again(SYNTAX, conversation ? ['--resume', conversation] : []);
}
