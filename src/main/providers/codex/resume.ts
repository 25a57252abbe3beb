import { CommandLine, type Syntax } from '../command-line.ts';
import { SWITCHES } from './launch.ts';

const PICKERS = ['--last', '--all', '--include-non-interactive'];
const IMAGES = ['-i', '--image'];
const SYNTAX: Syntax = {
  switches: [...SWITCHES, ...PICKERS],
  lists: IMAGES,
  once: [...PICKERS, ...IMAGES, '--worktree'],
};

export function resume(command: readonly string[], conversation: string | null): string[] {
  return new CommandLine(command, 'codex').again(SYNTAX, conversation ? ['resume', conversation] : []);
}
