/** Starts opencode, with our plugin in the settings in its environment, whose plugins join those in the user's files. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { applyEdits, modify } from 'jsonc-parser';
import { z } from 'zod';
import { CommandLine, type Syntax } from '../command-line.ts';
import { bypassProxy, HOOK_TIMEOUT_SECONDS, parseJsonc, silencedBy } from '../hook-setup.ts';
import type { Launch, LaunchContext } from '../provider.ts';
import { pluginSource } from './plugin.ts';

const OWNER_VARIABLE = 'INTERLOCK_OPENCODE_PID';

/** These open no conversation in the terminal. Any other operand is `attach`, `pr` or the project's folder. */
const SUBCOMMANDS = `acp agent auth completion db debug export github import mcp models plug plugin providers run serve
  session stats uninstall upgrade web`.split(/\s+/);

const SWITCHES = '--auto -c --continue --fork --mdns --mini --no-replay --print-logs --pure'.split(' ');

const Config = z.object({ plugin: z.array(z.unknown()).optional() });

/** A pane gives each character its own width. opencode would assume otherwise, and leave Thai or Hindi behind on screen. */
const TERMINAL = { OPENTUI_FORCE_WCWIDTH: '1' };

export function isInteractive(command: readonly string[]): boolean {
  const line = new CommandLine(command, 'opencode');
  const printsAndExits = line.has('-v', '--version', '-h', '--help');
  return !printsAndExits && !SUBCOMMANDS.includes(line.firstOperand(SWITCHES) ?? '');
}

export function launch(context: LaunchContext): Launch {
  const { command, env, scratch, hookUrl, hookCommand } = context;
  if (!isInteractive(command)) return { command, env: {} };
  const cause = silencingCause(context);
  if (cause) return { command, env: {}, silenced: silencedBy(cause) };

  const file = join(scratch, 'interlock.js');
  const settings = {
    url: hookUrl,
    command: hookCommand,
    timeoutMs: HOOK_TIMEOUT_SECONDS * 1000,
    ownerVariable: OWNER_VARIABLE,
  };
  writeFileSync(file, pluginSource(settings));
  const config = withPlugin(env.OPENCODE_CONFIG_CONTENT || '{}', pathToFileURL(file).href);
  return {
    command,
    env: { ...TERMINAL, OPENCODE_CONFIG_CONTENT: config, [OWNER_VARIABLE]: '', ...bypassProxy(context) },
  };
}

/** An attached terminal only shows a server that runs elsewhere, with that server's plugins. */
function silencingCause({ command, env }: LaunchContext): string | undefined {
  const line = new CommandLine(command, 'opencode');
  if (line.firstOperand(SWITCHES) === 'attach') return 'opencode attach';
  if (line.has('--pure')) return '--pure';
  return /^(?:1|true)$/i.test(env.OPENCODE_PURE ?? '') ? 'OPENCODE_PURE' : undefined;
}

function withPlugin(config: string, plugin: string): string {
  const { data } = Config.safeParse(parseJsonc(config));
  if (!data) throw new Error('OPENCODE_CONFIG_CONTENT is not a JSON object of settings.');
  return applyEdits(config, modify(config, ['plugin'], [...(data.plugin ?? []), plugin], {}));
}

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
  const flags = line.forRestart(SYNTAX, conversation ? ['--session', conversation] : []);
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
