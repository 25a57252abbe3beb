/** Reads and extends an agent's command line, which may start with a wrapper such as `npx` or `mise exec --`. */
import { basename } from 'node:path';

/** All that we know of one agent's command line. A flag that is not listed takes one value, if a word follows it. */
export interface Syntax {
  /** The name of the agent's executable. */
  readonly program: string;
  /** Subcommands that start no conversation. */
  readonly subcommands?: readonly string[];
  /** Flags with which the agent holds no conversation in its terminal, such as `--help`. */
  readonly exiting?: readonly string[];
  /** The flag or subcommand that resumes the conversation whose id follows it. */
  readonly resumeWith: string;
  /** Flags that take no value. */
  readonly switches: readonly string[];
  /** Flags that take every word up to the next flag. */
  readonly lists?: readonly string[];
  /** Flags that choose or set up a conversation, and so belong to one start only. */
  readonly once: readonly string[];
  /** Flags that shape a new conversation, which remembers them. On a resume they would be refused, or would undo that. */
  readonly newConversationOnly?: readonly string[];
}

/** For writing a long list of flags as one string. */
export function words(list: string): string[] {
  return list.split(/\s+/);
}

export class CommandLine {
  readonly #syntax: Syntax;
  /** The command names the agent's program, so every word after that one is the agent's and not a wrapper's. */
  readonly #named: boolean;
  readonly #command: readonly string[];
  /** Where the agent's own flags end: at its `--`, or with the command. */
  readonly #end: number;
  readonly #args: readonly string[];

  constructor(command: readonly string[], syntax: Syntax) {
    const named = command.findIndex((word) => basename(word) === syntax.program);
    const start = Math.max(named, 0) + 1;
    const terminator = command.indexOf('--', start);
    this.#syntax = syntax;
    this.#named = named >= 0;
    this.#command = command;
    this.#end = terminator === -1 ? command.length : terminator;
    this.#args = command.slice(start, this.#end);
  }

  /** Any of these flags is given. */
  has(...flags: string[]): boolean {
    return this.#args.some((arg) => flags.some((flag) => arg === flag || arg.startsWith(`${flag}=`)));
  }

  /** Every value given to one of these flags, in order. */
  values(...flags: string[]): string[] {
    return this.#args.flatMap((arg, index) => {
      if (flags.includes(arg)) return this.#args[index + 1] ?? [];
      const joined = flags.find((flag) => arg.startsWith(`${flag}=`));
      return joined ? arg.slice(joined.length + 1) : [];
    });
  }

  /** The first word that is neither a flag nor a flag's value: a subcommand or a prompt. */
  get operand(): string | undefined {
    const { switches } = this.#syntax;
    const takesValue = (arg = ''): boolean => arg.startsWith('-') && !arg.includes('=') && !switches.includes(arg);
    return this.#args.find((arg, index) => !arg.startsWith('-') && !takesValue(this.#args[index - 1]));
  }

  get isSubcommand(): boolean {
    return this.#syntax.subcommands?.includes(this.operand ?? '') ?? false;
  }

  get isInteractive(): boolean {
    return !this.has(...(this.#syntax.exiting ?? [])) && !this.isSubcommand;
  }

  /** The command that starts the agent again, in that conversation or a new one. A first prompt is not replayed. */
  forRestart(conversation: string | null): string[] {
    const { once, newConversationOnly = [], resumeWith } = this.#syntax;
    const dropped = conversation ? [...once, ...newConversationOnly] : once;
    // Behind a wrapper, a lone word may be the wrapper's own, such as a package or a script.
    const kept = this.#argsWhere((arg, owner) =>
      owner === null ? !this.#named && !/\s/.test(arg) : !dropped.includes(owner),
    );
    return [
      ...this.#command.slice(0, this.#end - this.#args.length),
      ...kept,
      ...(conversation ? [resumeWith, conversation] : []),
    ];
  }

  /** The whole command, with these flags after its own. */
  with(flags: readonly string[]): string[] {
    return this.#command.toSpliced(this.#end, 0, ...flags);
  }

  /** The whole command, less these flags and their values. */
  without(flags: readonly string[]): string[] {
    const kept = this.#argsWhere((_, owner) => owner === null || !flags.includes(owner));
    return this.#command.toSpliced(this.#end - this.#args.length, this.#args.length, ...kept);
  }

  /** An argument's `owner` is the flag that it is, or whose value it is. An operand has none. */
  #argsWhere(keep: (arg: string, owner: string | null) => boolean): string[] {
    const { switches, lists = [] } = this.#syntax;
    let flag: string | null = null;
    return this.#args.filter((arg) => {
      const isFlag = arg.startsWith('-') && !/^[^=]*\s/.test(arg);
      const owner = isFlag ? (arg.split('=')[0] ?? arg) : flag;
      if (isFlag) flag = arg.includes('=') || switches.includes(arg) ? null : arg;
      else if (!lists.includes(flag ?? '')) flag = null;
      return keep(arg, owner);
    });
  }
}

/** A conversation's id, unless it could be taken for a flag or a path. The agent reports it, and it becomes an argument. */
export function resumable(id: string | null): string | null {
  return id !== null && /^\w[\w.:-]{0,199}$/.test(id) ? id : null;
}
