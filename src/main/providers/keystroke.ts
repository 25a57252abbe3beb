/** The bytes for a key that an agent's settings or hints name, for agents that read the Kitty keyboard protocol. */
import type { Keys } from './provider.ts';

const MODIFIER_BITS = new Map(
  Object.entries({
    shift: 1,
    alt: 2,
    opt: 2,
    option: 2,
    meta: 2,
    ctrl: 4,
    control: 4,
    super: 8,
    cmd: 8,
    command: 8,
    win: 8,
  }),
);
const CHARACTERS = new Map(
  Object.entries({
    enter: '\r',
    return: '\r',
    tab: '\t',
    esc: '\x1b',
    escape: '\x1b',
    space: ' ',
    spacebar: ' ',
    minus: '-',
    backspace: '\x7f',
  }),
);
/** The keys that are no character: the number and the last byte of each one's escape sequence. */
const SEQUENCES = new Map<string, readonly [number, string]>([
  ...Object.entries({ up: 'A', down: 'B', right: 'C', left: 'D', end: 'F', home: 'H' }).map(
    ([name, last]) => [name, [1, last]] as const,
  ),
  ...Object.entries({ insert: 2, delete: 3, pageup: 5, pagedown: 6 }).map(
    ([name, number]) => [name, [number, '~']] as const,
  ),
  ...[11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].map((number, n) => [`f${n + 1}`, [number, '~']] as const),
]);

/** The bytes for a key such as `ctrl-q`, `alt+return` or `f9`. Undefined for a name that is not known. */
export function keystroke(name: string): string | undefined {
  const words = name
    .toLowerCase()
    .replace(/page-(?=up|down)/, 'page')
    .split(/[+-](?=.)/);
  const key = words.pop() ?? '';
  if (!words.every((word) => MODIFIER_BITS.has(word))) return undefined;
  const bits = words.reduce((all, word) => all | (MODIFIER_BITS.get(word) ?? 0), 0);
  const modifiers = bits === 0 ? '' : `;${bits + 1}`;

  const [number, last] = SEQUENCES.get(key) ?? [];
  if (last) return `\x1b[${number === 1 && bits === 0 ? '' : number}${modifiers}${last}`;
  const character = CHARACTERS.get(key) ?? key;
  if ([...character].length !== 1) return undefined;
  return bits === 0 ? character : `\x1b[${character.codePointAt(0)}${modifiers}u`;
}

/** The bytes for keys pressed in turn. Esc is in Kitty's form, as a plain one would make the next key an Alt key. */
export function chord(names: readonly string[]): string | undefined {
  const keys = names.map(keystroke);
  if (keys.length === 0 || keys.includes(undefined)) return undefined;
  return keys.map((key) => (key === '\x1b' && keys.length > 1 ? '\x1b[27u' : key)).join('');
}

/** The first of an action's bindings that can be sent. A binding is keys with spaces between, as in `ctrl+x enter`. */
export function firstChord(bindings: readonly string[] = []): string | undefined {
  return bindings.map((binding) => chord(binding.trim().split(/\s+/))).find((bytes) => bytes !== undefined);
}

/** Leaves out the actions for which no key was found, so that they keep the agent's default. */
export function withoutUnbound(keys: Partial<Keys>): Partial<Keys> {
  return Object.fromEntries(Object.entries(keys).filter(([, bytes]) => bytes !== undefined));
}
