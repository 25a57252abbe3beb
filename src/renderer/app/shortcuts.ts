/** Every shortcut is Ctrl+Shift and a key (Cmd+Shift on macOS), since a plain Ctrl+letter belongs to the terminal. */
import { platform } from './bridge.ts';

const MAC = platform === 'darwin';

export function matchesShortcut(event: KeyboardEvent, key: string): boolean {
  const primary = MAC ? event.metaKey && !event.ctrlKey : event.ctrlKey && !event.metaKey;
  return primary && event.shiftKey && !event.altKey && !event.isComposing && event.key.toUpperCase() === key;
}

export function shortcutLabel(key: string): string {
  return MAC ? `⇧⌘${key}` : `Ctrl+Shift+${key}`;
}

export const SEND_LABEL = MAC ? '⌘↩' : 'Ctrl+Enter';
