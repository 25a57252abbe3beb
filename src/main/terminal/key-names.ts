/** The names by which users write keys, as tmux does, and the bytes that any terminal program takes for each. */

const NAMED = new Map(
  Object.entries({
    Enter: '\r',
    Escape: '\x1b',
    Tab: '\t',
    BTab: '\x1b[Z',
    BSpace: '\x7f',
    Space: ' ',
    Up: '\x1b[A',
    Down: '\x1b[B',
    Right: '\x1b[C',
    Left: '\x1b[D',
    Home: '\x1b[H',
    End: '\x1b[F',
    Delete: '\x1b[3~',
    PageUp: '\x1b[5~',
    PageDown: '\x1b[6~',
    'M-Enter': '\x1b\r',
  }),
);

export const KEY_NAMES = `The keys are ${[...NAMED.keys()].join(', ')}, C-a to C-z, and M- with a character.`;

export function bytesOfKey(name: string): string | undefined {
  const [, control] = /^C-([a-z])$/i.exec(name) ?? [];
  if (control) return String.fromCharCode(control.charCodeAt(0) & 0x1f);
  const [, meta] = /^M-(.)$/u.exec(name) ?? [];
  return meta ? `\x1b${meta}` : NAMED.get(name);
}
