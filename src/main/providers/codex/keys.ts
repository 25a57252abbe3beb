/** Codex's keys, by default and as its user's `tui.keymap` changes them. */
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { orElse } from '../../terminal/or-else.ts';
import { agentHome, peekSettings, upwardsFrom } from '../agent-files.ts';
import { CommandLine } from '../command-line.ts';
import { firstChord, withoutUnbound } from '../keystroke.ts';
import type { Invocation, Keys } from '../provider.ts';
import { SYNTAX } from './launch.ts';

/**
 * Tab submits when idle and queues when busy, and unlike Enter it answers no approval, question or plan. It is still
 * not harmless: it submits an MCP server's form whose field takes text.
 */
export const KEYS: Keys = { submit: '\t', submitCommand: '\r', interrupt: '\x1b', newline: '\n', insertMode: 'A' };

const Binding = z.union([z.string().transform((key) => [key]), z.array(z.string())]);
const Config = z.object({
  tui: z.object({ keymap: z.record(z.string(), z.record(z.string(), Binding)).optional() }).optional(),
  projects: z.record(z.string(), z.object({ trust_level: z.string().optional() })).optional(),
});
type Config = z.infer<typeof Config>;

export function remappedKeys(invocation: Invocation): Partial<Keys> {
  const layers = layersOf(invocation);
  const bound = (context: string, action: string): string[] | undefined =>
    layers.map(({ tui }) => tui?.keymap?.[context]?.[action]).findLast((keys) => keys !== undefined);
  const queue = bound('composer', 'queue') ?? bound('global', 'queue');
  const submit = firstChord(bound('composer', 'submit') ?? bound('global', 'submit'));
  return withoutUnbound({
    // With no key that queues, a prompt to a busy Codex steers its turn.
    submit: queue && (firstChord(queue) ?? submit ?? KEYS.submitCommand),
    submitCommand: submit,
    interrupt: firstChord(bound('chat', 'interrupt_turn')),
    newline: firstChord(bound('editor', 'insert_newline')),
    clearLine: firstChord(bound('editor', 'kill_line_start')),
    insertMode: firstChord(bound('vim_normal', 'append_line_end')),
  });
}

/** The settings, weakest first: the user's file, a profile's, a trusted project's from its root down, the `-c` flags. */
function layersOf(invocation: Invocation): Config[] {
  const line = new CommandLine(invocation.command, SYNTAX);
  const home = agentHome(invocation, 'CODEX_HOME', '.codex');
  const read = (file: string): Config => peekSettings(file, (text) => Config.parse(parse(text))) ?? {};
  const own = ['config', ...line.values('-p', '--profile').map((profile) => `${profile}.config`)].map((name) =>
    read(join(home, `${name}.toml`)),
  );
  const folders = projectFolders(resolve(invocation.cwd, line.values('-C', '--cd').at(-1) ?? ''));
  const trust = folders.flatMap((folder) => own.flatMap(({ projects }) => projects?.[folder]?.trust_level ?? []));
  const project = trust.at(-1) === 'trusted' ? folders.map((folder) => join(folder, '.codex')) : [];
  return [
    ...own,
    ...project.filter((folder) => folder !== home).map((folder) => read(join(folder, 'config.toml'))),
    ...line.values('-c', '--config').map(overrideOf),
  ];
}

/** From the repository's root down to this folder. Outside a repository, only this folder. */
function projectFolders(cwd: string): string[] {
  const upwards = upwardsFrom(cwd);
  const root = upwards.findIndex((folder) => existsSync(join(folder, '.git')));
  return root < 0 ? [cwd] : upwards.slice(0, root + 1).reverse();
}

/** The settings in one `-c` flag. Codex takes a value that is not TOML for a string. */
function overrideOf(flag: string): Config {
  const quoted = flag.replace(/(?<==).*/s, (value) => JSON.stringify(value.trim()));
  return orElse(() => Config.parse(parse(flag)), null) ?? orElse(() => Config.parse(parse(quoted)), {});
}
