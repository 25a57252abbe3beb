import { CommandLine, type Syntax } from '../command-line.ts';

const SYNTAX: Syntax = {
  switches: ['-c', '--continue', '-y', '--yolo', '--auto', '--plan'],
  once: ['-S', '--session', '-r', '--resume', '-c', '--continue'],
};

export function resume(command: readonly string[], conversation: string | null): string[] {
  return new CommandLine(command, 'kimi').again(SYNTAX, conversation ? ['-S', conversation] : []);
}
