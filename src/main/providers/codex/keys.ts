/** Codex's keys, by default and as its user's `tui.keymap` changes them. */
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { CommandLine } from '../command-line.ts';
import { agentHome, peekSettings, upwardsFrom } from '../hook-setup.ts';
import { chord } from '../keystroke.ts';
import type { Invocation, Keys } from '../provider.ts';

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
  const submit = bytesOf(bound('composer', 'submit') ?? bound('global', 'submit'));
  const keys = {
    // With no key that queues, a prompt to a busy Codex steers its turn.
    submit: queue && (bytesOf(queue) ?? submit ?? KEYS.submitCommand),
    submitCommand: submit,
    interrupt: bytesOf(bound('chat', 'interrupt_turn')),
    newline: bytesOf(bound('editor', 'insert_newline')),
    clearLine: bytesOf(bound('editor', 'kill_line_start')),
    insertMode: bytesOf(bound('vim_normal', 'append_line_end')),
  };
  return Object.fromEntries(Object.entries(keys).filter(([, bytes]) => bytes !== undefined));
}

function bytesOf(bindings: readonly string[] = []): string | undefined {
  return bindings.map((binding) => chord(binding.trim().split(/\s+/))).find((bytes) => bytes !== undefined);
}

/** The settings, weakest first: the user's file, a profile's, a trusted project's from its root down, the `-c` flags. */
function layersOf(invocation: Invocation): Config[] {
  const line = new CommandLine(invocation.command, 'codex');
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

/** A value that is not TOML is a string. */
function overrideOf(flag: string): Config {
  for (const text of [flag, flag.replace(/(?<==).*/s, (value) => JSON.stringify(value.trim()))]) {
    try {
      return Config.parse(parse(text));
    } catch {}
  }
  return {};
}
