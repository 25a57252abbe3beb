/** Gemini CLI's keys, as they come and as the user's `keybindings.json` changes them. */
import { join } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import { z } from 'zod';
import { agentHome, peekSettings } from '../hook-setup.ts';
import type { Invocation, Keys } from '../provider.ts';

export const keys: Keys = {
  submit: '\r',
  // Ctrl+Esc. Esc cancels a turn with any modifier, and no binding changes that. A bare one would only leave vim's insert
  // mode, and a second would then wipe the draft.
  interrupt: '\x1b[27;5u',
  newline: '\n',
  // Ctrl+U stops at the start of a line, so Backspace joins that to the one above.
  clearLine: '\x15\x7f',
};

/** The commands that Interlock needs, with their keys as they come. */
const USUAL = {
  'input.submit': ['enter'],
  'input.newline': ['ctrl+j', 'shift+enter', 'alt+enter', 'ctrl+enter', 'cmd+enter'],
  'edit.deleteLeftAll': ['ctrl+u'],
  'edit.deleteLeft': ['backspace', 'ctrl+h'],
};
type Command = keyof typeof USUAL;

const Bindings = z.array(
  z.object({ command: z.string(), key: z.string().optional(), keys: z.array(z.string()).default([]) }),
);
type Bindings = z.infer<typeof Bindings>;

const MODIFIER = /(?:shift|alt|opt|option|ctrl|cmd|meta)\+/gi;
const MODIFIER_BITS: Record<string, number> = { shift: 1, alt: 2, opt: 2, option: 2, ctrl: 4, cmd: 8, meta: 8 };
const CODE_POINTS: Record<string, number> = { tab: 9, enter: 13, escape: 27, space: 32, backspace: 127 };
/** Keys that have no code point, by the number that a terminal gives them. */
const NUMBERS: Record<string, number> = {
  ...{ home: 1, insert: 2, delete: 3, end: 4, pageup: 5, pagedown: 6 },
  ...{ f1: 11, f2: 12, f3: 13, f4: 14, f5: 15, f6: 17, f7: 18, f8: 19, f9: 20, f10: 21, f11: 23, f12: 24 },
};

export function remappedKeys(invocation: Invocation): Partial<Keys> {
  const file = join(agentHome(invocation, 'GEMINI_CLI_HOME', ''), '.gemini/keybindings.json');
  const bindings = peekSettings(file, parseBindings);
  if (!bindings) return {};
  const newlines = boundTo('input.newline', bindings);
  // A key that is bound to both makes a new line.
  const submit = boundTo('input.submit', bindings).find((key) => !newlines.includes(key));
  const [newline] = newlines;
  const [[toStart], [oneLeft]] = [boundTo('edit.deleteLeftAll', bindings), boundTo('edit.deleteLeft', bindings)];
  return {
    ...(submit && { submit }),
    ...(newline && { newline }),
    ...(toStart && oneLeft && { clearLine: toStart + oneLeft }),
  };
}

/** Gemini ignores the whole of a file that has an error. */
function parseBindings(text: string): Bindings | undefined {
  const errors: ParseError[] = [];
  const parsed: unknown = parse(text, errors, { allowTrailingComma: true });
  return errors.length > 0 ? undefined : Bindings.parse(parsed);
}

/** What a terminal sends for each of a command's keys. Those that it came with are first, as the least likely to clash. */
function boundTo(command: Command, bindings: Bindings): string[] {
  let bound = USUAL[command].flatMap(sequenceOf);
  for (const entry of bindings) {
    const named = [entry.key ?? [], entry.keys].flat().flatMap(sequenceOf);
    if (entry.command === command) bound = [...bound, ...named];
    if (entry.command === `-${command}`) bound = bound.filter((key) => !named.includes(key));
  }
  return bound;
}

/** Gemini reads the kitty protocol's sequences in any terminal. Empty for a key that has none here. */
function sequenceOf(binding: string): string[] {
  const key = binding.trim().replace(MODIFIER, '');
  const name = key.toLowerCase();
  const isCharacter = [...key].length === 1;
  const modifiers = (binding.toLowerCase().match(MODIFIER) ?? []).reduce(
    (bits, modifier) => bits | (MODIFIER_BITS[modifier.slice(0, -1)] ?? 0),
    isCharacter && key !== name ? 1 : 0,
  );
  const code = isCharacter ? name.codePointAt(0) : CODE_POINTS[name];
  if (code === undefined) return name in NUMBERS ? [`\x1b[${NUMBERS[name]};${modifiers + 1}~`] : [];
  return [name === 'enter' && modifiers === 0 ? '\r' : `\x1b[${code};${modifiers + 1}u`];
}
