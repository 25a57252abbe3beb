import { CommandLine, type Syntax } from '../command-line.ts';
import { SWITCHES } from './launch.ts';

const SYNTAX: Syntax = {
  switches: SWITCHES,
  once: ['-S', '--session', '-r', '--resume', '-c', '-C', '--continue'],
  founding: ['--agent', '--agent-file'],
};

export function resume(command: readonly string[], conversation: string | null): string[] {
  return new CommandLine(command, 'kimi').again(SYNTAX, conversation ? ['-S', conversation] : []);
}
