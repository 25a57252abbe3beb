/** Gemini CLI's keys, by default and as the user's `keybindings.json` changes them. */
import { join } from 'node:path';
import { z } from 'zod';
import { parseJsonc, peekSettings } from '../agent-files.ts';
import { keystroke, withoutUnbound } from '../keystroke.ts';
import type { Invocation, Keys } from '../provider.ts';
import { homeOf } from './settings.ts';

export const KEYS: Keys = {
  submit: '\r',
  // Ctrl+Esc. Esc cancels a turn with any modifier, and no binding changes that. A bare one would only leave vim's insert
  // mode, and a second would then wipe the draft.
  interrupt: '\x1b[27;5u',
  newline: '\n',
  // Ctrl+U stops at the start of a line, so Backspace joins that to the one above.
  clearLine: '\x15\x7f',
};

/** The commands that Interlock needs, with their default keys. */
const DEFAULT_BINDINGS = {
  'input.submit': ['enter'],
  'input.newline': ['ctrl+j', 'shift+enter', 'alt+enter', 'ctrl+enter', 'cmd+enter'],
  'edit.deleteLeftAll': ['ctrl+u'],
  'edit.deleteLeft': ['backspace', 'ctrl+h'],
};
type Command = keyof typeof DEFAULT_BINDINGS;

const Bindings = z.array(
  z.object({ command: z.string(), key: z.string().optional(), keys: z.array(z.string()).default([]) }),
);
type Bindings = z.infer<typeof Bindings>;

export function remappedKeys(invocation: Invocation): Partial<Keys> {
  const file = join(homeOf(invocation), '.gemini/keybindings.json');
  // Gemini ignores the whole of a file that has an error.
  const bindings = peekSettings(file, (text) => Bindings.parse(parseJsonc(text)));
  if (!bindings) return {};
  const newlines = boundTo('input.newline', bindings);
  // A key that is bound to both makes a new line.
  const submit = boundTo('input.submit', bindings).find((key) => !newlines.includes(key));
  const [toStart] = boundTo('edit.deleteLeftAll', bindings);
  const [oneLeft] = boundTo('edit.deleteLeft', bindings);
  return withoutUnbound({ submit, newline: newlines[0], clearLine: toStart && oneLeft && toStart + oneLeft });
}

/** What a terminal sends for each of a command's keys. The default keys are first, as the least likely to clash. */
function boundTo(command: Command, bindings: Bindings): string[] {
  let bound = DEFAULT_BINDINGS[command].flatMap(sequenceOf);
  for (const entry of bindings) {
    const named = [entry.key ?? [], entry.keys].flat().flatMap(sequenceOf);
    if (entry.command === command) bound = [...bound, ...named];
    if (entry.command === `-${command}`) bound = bound.filter((key) => !named.includes(key));
  }
  return bound;
}

/** Empty for a key that cannot be sent. To Gemini, a capital letter means Shift, and `meta` is Cmd. */
function sequenceOf(binding: string): string[] {
  const name = binding
    .trim()
    .replace(/(?<=^|\+)\p{Lu}$/u, 'shift+$&')
    .replace(/\bmeta\+/i, 'cmd+');
  return [keystroke(name) ?? []].flat();
}
