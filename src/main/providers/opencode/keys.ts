/** opencode's keys, by default and as the `keybinds` in its user's `tui.json` files change them. */
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { parseJsonc, peekSettings, upwardsFrom } from '../agent-files.ts';
import { CommandLine } from '../command-line.ts';
import { firstChord, withoutUnbound } from '../keystroke.ts';
import type { Invocation, Keys } from '../provider.ts';
import { folderOf } from './launch.ts';
import { SYNTAX } from './syntax.ts';

/** The first Esc only offers to interrupt. Two plain ones that are read together would make one Alt+Esc. */
export const KEYS: Keys = { submit: '\r', interrupt: '\x1b[27u\x1b[27u', newline: '\n' };

const LEADER = 'ctrl+x';
const CTRL_U = '\x15';
const BACKSPACE = '\x7f';

/** A key is a name, or a name with a flag for each modifier, either of which may stand under `key`. */
const Stroke = z.union([
  z.string(),
  z
    .looseObject({ name: z.string() })
    .transform(({ name, ...held }) => [...Object.keys(held).filter((modifier) => held[modifier]), name].join('+')),
]);
const Item = z.union([Stroke, z.object({ key: Stroke }).transform(({ key }) => key)]);
const Binding = z.union([Item, z.array(Item).transform((items) => items.join(','))]).catch('none');
const Keybinds = z.record(z.string(), Binding).optional();
const Settings = z.object({ keybinds: Keybinds, tui: z.object({ keybinds: Keybinds }).optional() });

export function remappedKeys(invocation: Invocation): Partial<Keys> {
  const binds: Record<string, string> = Object.assign({}, ...filesOf(invocation).map(keybindsIn));
  const [leader = LEADER] = binds.leader?.split(',') ?? [];
  const bytesOf = (action: string, presses = 1): string | undefined => {
    const bindings = binds[action]?.split(',').map((binding) => binding.replace('<leader>', `${leader} `));
    return firstChord(bindings?.map((binding) => `${binding} `.repeat(presses)));
  };
  const clearLine = bytesOf('input_delete_to_line_start');
  const isMini = new CommandLine(invocation.command, SYNTAX).has('--mini');
  return withoutUnbound({
    submit: bytesOf('input_submit') ?? bytesOf('prompt_submit'),
    interrupt: bytesOf('session_interrupt', 2),
    newline: bytesOf('input_newline'),
    // In `--mini`, the key that empties a line does not go on to the line above.
    clearLine: isMini ? `${clearLine ?? CTRL_U}${BACKSPACE}` : clearLine,
  });
}

/** opencode skips a file that is broken. */
function keybindsIn(file: string): Record<string, string> | undefined {
  const settings = peekSettings(file, (text) => Settings.parse(parseJsonc(text)));
  return settings?.keybinds ?? settings?.tui?.keybinds;
}

/** The settings files in the order that opencode merges them, the weakest first. */
function filesOf({ command, cwd, env }: Invocation): string[] {
  const home = env.HOME ?? homedir();
  const project = resolve(cwd, folderOf(command));
  const upwards = /^(?:1|true)$/i.test(env.OPENCODE_DISABLE_PROJECT_CONFIG ?? '') ? [] : upwardsFrom(project);
  const inFolder = (folder: string): string[] => [join(folder, 'tui.json'), join(folder, 'tui.jsonc')];
  return [
    ...inFolder(join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode')),
    ...(env.OPENCODE_TUI_CONFIG ? [resolve(project, env.OPENCODE_TUI_CONFIG)] : []),
    ...upwards.toReversed().flatMap(inFolder),
    ...[...new Set([...upwards, home])].flatMap((folder) => inFolder(join(folder, '.opencode'))),
    ...(env.OPENCODE_CONFIG_DIR ? inFolder(resolve(project, env.OPENCODE_CONFIG_DIR)) : []),
  ];
}
