/** The options and arguments that several commands share. */
import { posix, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { HOST_NAME_RULE, isHostName } from '../shared/host-names.ts';
import { dataDirOption } from './data-dir-option.ts';
import type { OutputOptions } from './output.ts';

export interface CommonOptions extends OutputOptions {
  readonly dataDir?: string;
  readonly host?: string;
}

const SECONDS_IN = { '': 1, s: 1, m: 60, h: 3600, d: 86_400 };
/** A timer holds no more than 2^31 ms, which is a little longer. */
const MAX_DAYS = 24;

/** A command that calls the gateway, from a usage such as `send <agent> [prompt]`. */
export function gatewayCommand(usage: string, description: string, ...examples: string[]): Command {
  const [name, ...operands] = usage.split(' ');
  const command = withCommonOptions(new Command(name).description(description));
  if (operands.length > 0) command.arguments(operands.join(' '));
  const lines = examples.map((example) => `  interlock ${example}`);
  return examples.length > 0 ? command.addHelpText('after', ['\nExamples:', ...lines].join('\n')) : command;
}

/** Here the data folder has no default: a pane keeps to its own token unless one is named. */
export function withCommonOptions(command: Command): Command {
  return command
    .addOption(dataDirOption().default(undefined).helpGroup('Common options:'))
    .addOption(hostOption())
    .addOption(jsonOption());
}

export function jsonOption(): Option {
  return new Option('--json', 'print JSON, for errors too').helpGroup('Common options:');
}

export function hostOption(): Option {
  return new Option('--host <host>', "use another machine's Interlock, through ssh")
    .helpGroup('Common options:')
    .argParser((host) => {
      if (isHostName(host)) return host;
      throw new InvalidArgumentError(HOST_NAME_RULE);
    });
}

/** A path for the core. On another machine, one that is relative starts from the home folder. */
export function pathFor({ host }: CommonOptions, path: string): string {
  if (host === undefined) return resolve(path);
  return /^(\/|~(\/|$))/.test(path) ? path : posix.join('~', path);
}

/** With no subcommand named, the first one runs. */
export function group(name: string, description: string, subcommands: Command[]): Command {
  const command = withCommonOptions(new Command(name).description(description)).enablePositionalOptions();
  for (const [index, subcommand] of subcommands.entries()) command.addCommand(subcommand, { isDefault: index === 0 });
  return command.hook('preSubcommand', ({ args }, chosen) => {
    const [word] = args;
    const words = args.slice(0, chosen.registeredArguments.length + 1).filter((arg) => !arg.startsWith('-'));
    // More words than the default command takes begin with a misspelt name.
    if (word === chosen.name() || words.length <= chosen.registeredArguments.length) return;
    const known = subcommands.map((subcommand) => subcommand.name()).join(', ');
    command.error(`unknown command '${name} ${word}'. Its commands are ${known}.`);
  });
}

export function fileOption(what: string): Option {
  return new Option('-f, --file <path>', `read ${what} from a UTF-8 file`);
}

/**
 * Its value is for the command to resolve: the gateway would take a relative folder from the home folder, and the
 * current folder may have been deleted, which must not stop the commands that have no use for it.
 */
export function cwdOption(description: string): Option {
  return new Option('--cwd <dir>', description).default('.', 'the current folder');
}

export function timeoutOption(): Option {
  return new Option('--timeout <time>', 'stop waiting after this long, such as 90s or 10m').argParser(parseSeconds);
}

export function parseSeconds(text: string): number {
  const [, amount, unit = ''] = /^(\d*\.?\d+)([smhd]?)$/.exec(text) ?? [];
  const seconds = Number(amount) * SECONDS_IN[unit as keyof typeof SECONDS_IN];
  if (seconds > 0 && seconds <= MAX_DAYS * SECONDS_IN.d) return seconds;
  throw new InvalidArgumentError(`Give a time such as 90s, 10m or 2h, above zero and up to ${MAX_DAYS}d.`);
}

/** As `parseSeconds` reads it, in the largest unit that fits. */
export function formatSeconds(seconds: number): string {
  const unit = (['d', 'h', 'm'] as const).find((each) => seconds % SECONDS_IN[each] === 0) ?? 's';
  return `${seconds / SECONDS_IN[unit]}${unit}`;
}

/** `Date` would make something of almost any text, even 31 February, and takes a date with no time as UTC. */
export function parseDate(text: string): string {
  const [, day = '', ofMonth] = /^(\d{4}-\d\d-(\d\d))[T ]\d\d:\d\d/.exec(text) ?? [];
  const date = new Date(text);
  if (new Date(day).getUTCDate() === Number(ofMonth) && date.getTime() > Date.now()) return date.toISOString();
  throw new InvalidArgumentError(
    'Give a date and time to come, such as 2030-01-31T09:00. It is local unless it names a zone.',
  );
}

export function parseCount(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, from 1.');
}
