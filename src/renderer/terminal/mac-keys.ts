/** Moving by word and by line as macOS's own terminals do. xterm.js sends codes for these that zsh prints as letters. */
const MOVES: Record<string, { option: string; command: string }> = {
  ArrowLeft: { option: '\x1bb', command: '\x01' },
  ArrowRight: { option: '\x1bf', command: '\x05' },
};

type Key = Pick<KeyboardEvent, 'key' | 'altKey' | 'metaKey' | 'ctrlKey' | 'shiftKey'>;

/** What to type for Option or Cmd with an arrow, and nothing for any other key. */
export function macMoveOf({ key, altKey, metaKey, ctrlKey, shiftKey }: Key): string | undefined {
  if (ctrlKey || shiftKey || altKey === metaKey) return undefined;
  return MOVES[key]?.[altKey ? 'option' : 'command'];
}
