/** Starts Codex, with our hooks as `-c` overrides, each with the hash that spares the user a review of it. */
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { quoteForSh } from '../../../shared/shell-words.ts';
import { agentHome, peekSettings } from '../agent-files.ts';
import { CommandLine, type Syntax, words } from '../command-line.ts';
import { commandHook, silencedBy } from '../hook-setup.ts';
import type { Environment, Launch, LaunchContext } from '../provider.ts';
import { HOOKS } from './hooks.ts';
import { mcpFlags } from './mcp.ts';
import { inlineToml } from './toml.ts';

/** Codex cuts these hooks' timeouts down to 3 s before it hashes them. */
const BRIEF_HOOKS = { events: ['SessionEnd', 'Interrupt'], seconds: 3 };

/**
 * The shared daemon would run every pane's hooks with the first pane's token. Any `-c` keeps Codex out of it, and this
 * one also spares the warning about that. `--no-daemon` does the same, but older versions refuse to start with it.
 */
const NO_DAEMON = ['-c', 'features.daemon_auto_start=false'];

/** These subcommands hold a conversation, but never through the daemon. */
const HEADLESS_SUBCOMMANDS = ['exec', 'e', 'review'];

/** The switches with which `codex resume` picks a conversation. */
const PICKERS = ['--last', '--all', '--include-non-interactive'];
const IMAGES = ['-i', '--image'];
export const SYNTAX: Syntax = {
  program: 'codex',
  subcommands: words(`agents app-server archive completion debug delete doctor exec-server features help login logout
    mcp migrate-nfs-db migrate-rollouts plugin queue remote-control sandbox unarchive update`),
  exiting: ['-V', '--version', '-h', '--help'],
  resumeWith: 'resume',
  // `--help` leaves out the last two, which are aliases.
  switches: words(`--approve-for-me --cloud --dangerously-bypass-approvals-and-sandbox --dangerously-bypass-hook-trust
    --no-alt-screen --no-daemon --oss --search --strict-config --worktree --yolo --not-so-yolo`),
  lists: IMAGES,
  once: [...PICKERS, ...IMAGES, '--worktree'],
};

const Table = z.record(z.string(), z.unknown());
const Config = z.object({
  features: z.object({ hooks: z.boolean().optional() }).optional(),
  hooks: Table.optional(),
});
type Config = z.infer<typeof Config>;

export function isInteractive(command: readonly string[]): boolean {
  const line = new CommandLine(command, SYNTAX);
  return line.isInteractive && !HEADLESS_SUBCOMMANDS.includes(line.operand ?? '');
}

export function resume(command: readonly string[], conversation: string | null): string[] {
  return new CommandLine(command, { ...SYNTAX, switches: [...SYNTAX.switches, ...PICKERS] }).forRestart(conversation);
}

export function launch(context: LaunchContext): Launch {
  const line = new CommandLine(context.command, SYNTAX);
  if (line.isSubcommand) return { command: context.command, env: {} };
  const elsewhere = ['--remote', '--cloud'].find((flag) => line.has(flag));
  if (elsewhere) return { command: context.command, env: {}, silenced: silencedBy(elsewhere) };

  const overrides = line
    .values('-c', '--config')
    .filter((override) => /^(hooks|features\.hooks)\b/.test(override))
    .map(parseConfig);
  // `--strict-config` refuses a setting that this version does not know.
  const needsDaemonOff =
    !HEADLESS_SUBCOMMANDS.includes(line.operand ?? '') && !line.has('--no-daemon', '--strict-config');
  return {
    command: line.with([
      ...(needsDaemonOff ? NO_DAEMON : []),
      ...mcpFlags(line, context, context.mcpServer),
      ...hookFlags(context, overrides),
    ]),
    env: keepInterlockOnPath(context),
    silenced: silencedBy(silencingSetting(line, overrides, context)),
  };
}

function parseConfig(text: string): Config {
  return Config.parse(parse(text));
}

/**
 * A later `-c` flag replaces an earlier one, so ours repeat any hooks that the user's flags give for the same event.
 */
function hookFlags(context: LaunchContext, overrides: Config[]): string[] {
  const hooks: Record<string, unknown> = Object.assign({}, ...overrides.map((override) => override.hooks));
  const state = Table.parse(hooks.state ?? {});
  const settings = HOOKS.map((event) => {
    const theirs = z.array(Table).parse(hooks[event] ?? []);
    const { command, timeout: usual } = commandHook(context, event === 'PreToolUse');
    const timeout = BRIEF_HOOKS.events.includes(event) ? BRIEF_HOOKS.seconds : usual;
    const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    // Codex hashes this JSON with its keys in alphabetical order.
    const identity = JSON.stringify({ event_name: name, hooks: [{ async: false, command, timeout, type: 'command' }] });
    state[`/<session-flags>/config.toml:${name}:${theirs.length}:0`] = {
      trusted_hash: `sha256:${createHash('sha256').update(identity).digest('hex')}`,
    };
    return `hooks.${event}=${inlineToml([...theirs, { hooks: [{ type: 'command', command, timeout }] }])}`;
  });
  return [...settings, `hooks.state=${inlineToml(state)}`].flatMap((setting) => ['-c', setting]);
}

/**
 * Codex runs commands in a login shell, and some systems' profiles set PATH anew. Bash reads the file that `BASH_ENV` names
 * after those, so ours puts `interlock` back. zsh's and fish's usual start-up files keep the PATH that they are given.
 */
function keepInterlockOnPath({ appRoot, scratch, env }: LaunchContext): Environment {
  const file = join(scratch, 'bash-env');
  const bin = quoteForSh(join(appRoot, 'bin'));
  // Bash expands the variable's value as if it stood in double quotes.
  const theirs = `"${(env.BASH_ENV ?? '').replaceAll('"', '\\"')}"`;
  const lines = [
    ...(env.BASH_ENV ? [`if [ -r ${theirs} ]; then . ${theirs}; fi`] : []),
    `case :$PATH: in *:${bin}:*) ;; *) PATH=$PATH:${bin} ;; esac`,
  ];
  writeFileSync(file, `${lines.join('\n')}\n`);
  return { BASH_ENV: file.replace(/[$`\\]/g, '\\$&') };
}

function silencingSetting(line: CommandLine, overrides: Config[], context: LaunchContext): string | undefined {
  if (line.values('--disable').includes('hooks')) return '--disable hooks';
  if (line.values('--enable').includes('hooks')) return undefined;
  const override = overrides.findLast(({ features }) => features?.hooks !== undefined);
  if (override) return override.features?.hooks ? undefined : '-c features.hooks=false';
  const file = join(agentHome(context, 'CODEX_HOME', '.codex'), 'config.toml');
  return peekSettings(file, parseConfig)?.features?.hooks === false ? `features.hooks in ${file}` : undefined;
}
