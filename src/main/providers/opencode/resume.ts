import { CommandLine, type Syntax } from '../command-line.ts';
import { SWITCHES } from './launch.ts';

const SYNTAX: Syntax = { switches: SWITCHES, once: ['-s', '--session', '-c', '--continue', '--fork', '--prompt'] };

export function resume(command: readonly string[], conversation: string | null): string[] {
  const { flags, place } = restartOf(command, conversation);
  return [...flags, ...place];
}

/** opencode takes no prompt as an operand. Its `place` is the project's folder, or `attach` and a server's address. */
export function restartOf(
  command: readonly string[],
  conversation: string | null,
): { flags: string[]; place: string[] } {
  const line = new CommandLine(command, 'opencode');
  const flags = line.again(SYNTAX, conversation ? ['--session', conversation] : []);
  const operand = line.firstOperand(SWITCHES);
  // A pull request is checked out once. Behind a wrapper, the operands have been kept along with the flags.
  const isKept = new CommandLine(flags, 'opencode').firstOperand(SWITCHES) !== undefined;
  if (operand === undefined || operand === 'pr' || isKept) return { flags, place: [] };
  if (operand !== 'attach') return { flags, place: [operand] };
  const rest = new CommandLine(command.toSpliced(command.indexOf(operand), 1), 'opencode');
  return { flags, place: [operand, rest.firstOperand(SWITCHES) ?? ''] };
}

/** The project's folder as the command names it, which may be relative. */
export function folderOf(command: readonly string[]): string {
  const [folder = '.', address] = restartOf(command, null).place;
  return address === undefined ? folder : '.';
}
