/** Reads and extends an agent's command line, which may start with a wrapper such as `npx` or `mise exec --`. */
import { basename } from 'node:path';

export class CommandLine {
  readonly #command: readonly string[];
  /** Where the agent's own flags end: at its `--`, or with the command. */
  readonly #end: number;
  readonly #args: readonly string[];

  constructor(command: readonly string[], program: string) {
    const named = command.findIndex((word) => basename(word) === program);
    const start = Math.max(named, 0) + 1;
    const terminator = command.indexOf('--', start);
    this.#command = command;
    this.#end = terminator === -1 ? command.length : terminator;
    this.#args = command.slice(start, this.#end);
  }

  has(flag: string): boolean {
    return this.#args.some((arg) => arg === flag || arg.startsWith(`${flag}=`));
  }

  /** Every value given to one of these flags, in order. */
  values(...flags: string[]): string[] {
    return this.#args.flatMap((arg, index) => {
      if (flags.includes(arg)) return this.#args[index + 1] ?? [];
      const joined = flags.find((flag) => arg.startsWith(`${flag}=`));
      return joined ? arg.slice(joined.length + 1) : [];
    });
  }

  /** The first word that is no flag's value: a subcommand or a prompt. Only `switches` are known to take no value. */
  firstOperand(switches: readonly string[] = []): string | undefined {
    const takesValue = (arg = ''): boolean => arg.startsWith('-') && !arg.includes('=') && !switches.includes(arg);
    return this.#args.find((arg, index) => !arg.startsWith('-') && !takesValue(this.#args[index - 1]));
  }

  /** The whole command, with these flags after its own. */
  with(flags: readonly string[]): string[] {
    return this.#command.toSpliced(this.#end, 0, ...flags);
  }
}
