/** Every shortcut is Ctrl+Shift and a key (Cmd+Shift on macOS), since a plain Ctrl+letter belongs to the terminal. */
import { platform } from './bridge.ts';

const MAC = platform === 'darwin';

/** On macOS, Cmd+I shows information about a thing in every app. */
function takesShift(key: string): boolean {
  return !(MAC && key === 'I');
}

export function matchesShortcut(event: KeyboardEvent, key: string): boolean {
  const primary = MAC ? event.metaKey && !event.ctrlKey : event.ctrlKey && !event.metaKey;
  return (
    primary &&
    event.shiftKey === takesShift(key) &&
    !event.altKey &&
    !event.isComposing &&
    event.key.toUpperCase() === key
  );
}

export function shortcutLabel(key: string): string {
  return MAC ? `${takesShift(key) ? '⇧' : ''}⌘${key}` : `Ctrl+Shift+${key}`;
}

export const SEND_LABEL = MAC ? '⌘↩' : 'Ctrl+Enter';
