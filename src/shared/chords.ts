/** A key with its modifiers: as it is written in the settings, pressed on a keyboard, and shown to the user. */

export interface Chord {
  readonly ctrl: boolean;
  readonly alt: boolean;
  readonly shift: boolean;
  /** Cmd on macOS, Super on Linux. */
  readonly meta: boolean;
  /** A capital, a digit, an unshifted mark, or one of `NAMED_KEYS`. */
  readonly key: string;
}

/** What a `KeyboardEvent` says about a press. */
export interface Press {
  readonly key: string;
  readonly code: string;
  readonly ctrlKey: boolean;
  readonly altKey: boolean;
  readonly shiftKey: boolean;
  readonly metaKey: boolean;
}

type Modifier = Exclude<keyof Chord, 'key'>;

const MODIFIERS = new Map<string, Modifier>([
  ['ctrl', 'ctrl'],
  ['control', 'ctrl'],
  ['alt', 'alt'],
  ['option', 'alt'],
  ['shift', 'shift'],
  ['cmd', 'meta'],
  ['command', 'meta'],
  ['super', 'meta'],
]);

/** The marks, by their place on a US keyboard. */
const MARKS: Record<string, string> = {
  Backquote: '`',
  Minus: '-',
  Equal: '=',
  BracketLeft: '[',
  BracketRight: ']',
  Backslash: '\\',
  Semicolon: ';',
  Quote: "'",
  Comma: ',',
  Period: '.',
  Slash: '/',
};
const NAMED_KEYS = [
  ...'Enter Tab Space Escape Backspace Delete Insert Home End PageUp PageDown Left Right Up Down'.split(' '),
  ...Array.from({ length: 24 }, (_, index) => `F${index + 1}`),
];
const KEYS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789', ...Object.values(MARKS), ...NAMED_KEYS];

const MAC_GLYPHS: Record<string, string> = { Enter: '↩', Tab: '⇥', Left: '←', Right: '→', Up: '↑', Down: '↓' };

/** Reads `Ctrl+Shift+P`, in any case and with the modifiers in any order. */
export function parseChord(text: string): Chord | undefined {
  const words = text.split('+').map((word) => word.trim().toLowerCase());
  const key = keyNamed(words.pop() ?? '');
  const held = words.map((word) => MODIFIERS.get(word));
  if (!key || held.includes(undefined)) return undefined;
  const has = (modifier: Modifier): boolean => held.includes(modifier);
  return { ctrl: has('ctrl'), alt: has('alt'), shift: has('shift'), meta: has('meta'), key };
}

/** The one spelling of a chord, which is also an Electron accelerator. */
export function spell({ ctrl, alt, shift, meta, key }: Chord, platform: string): string {
  const metaName = platform === 'darwin' ? 'Cmd' : 'Super';
  return [ctrl && 'Ctrl', alt && 'Alt', meta && metaName, shift && 'Shift', key].filter(Boolean).join('+');
}

export function chordLabel(chord: Chord, platform: string): string {
  if (platform !== 'darwin') return spell(chord, platform);
  const { ctrl, alt, shift, meta, key } = chord;
  return [ctrl && '⌃', alt && '⌥', shift && '⇧', meta && '⌘', MAC_GLYPHS[key] ?? key].filter(Boolean).join('');
}

export function chordOf(press: Press): Chord | undefined {
  const key = keyOf(press);
  if (!key) return undefined;
  return { ctrl: press.ctrlKey, alt: press.altKey, shift: press.shiftKey, meta: press.metaKey, key };
}

/**
 * A key is what it types, so that Dvorak and AZERTY keep their letters. One that types nothing a chord can name (a
 * Cyrillic letter, a shifted mark) is known by its place on a US keyboard.
 */
function keyOf({ key, code, shiftKey }: Press): string | undefined {
  const typed = keyNamed(key.replace(/^Arrow/, ''));
  const digit = /^Digit(\d)$/.exec(code)?.[1];
  // The top row counts as digits even on AZERTY, where it types marks. German layouts have their = there.
  if (digit && !(shiftKey && typed === '=')) return digit;
  // Where + has a key of its own, it stands for the = that it shares a key with elsewhere.
  if (key === '+') return '=';
  // A shifted mark on a letter's key, as on Dvorak, is not that letter.
  const letter = /^[!-~]$/.test(key) ? undefined : /^Key(.)$/.exec(code)?.[1];
  return typed ?? MARKS[code] ?? letter ?? (code === 'Space' ? code : undefined);
}

function keyNamed(name: string): string | undefined {
  return KEYS.find((key) => key.toLowerCase() === name.toLowerCase());
}
