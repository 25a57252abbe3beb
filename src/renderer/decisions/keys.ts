/** The keys that answer a request which has the keyboard. None that answers is a key of ordinary typing. */
import type { KeyboardEvent } from 'react';
import { platform } from '../app/bridge.ts';

/** By meaning and not by place, so that one key never denies this request and allows the next. */
const LETTERS = new Map([
  ['allow', 'Y'],
  ['allow_edits', 'E'],
  ['allow_session', 'S'],
  ['allow_always', 'A'],
  ['deny', 'N'],
  ['write', 'W'],
]);

/** On macOS, Option alone types a character. */
const MAC = platform === 'darwin';

/** `action` is an option's id, or `write`, which goes to the request's text field. */
export function chordLabelOf(action: string): string | undefined {
  const letter = LETTERS.get(action);
  return letter && (MAC ? `⌥⌘${letter}` : `Alt+${letter}`);
}

/** The same, as screen readers take it. */
export function chordShortcutOf(action: string): string | undefined {
  const letter = LETTERS.get(action);
  return letter && `${MAC ? 'Meta+' : ''}Alt+${letter}`;
}

export function chordAction({
  key,
  code,
  altKey,
  metaKey,
  ctrlKey,
  shiftKey,
}: KeyboardEvent | KeyboardEvent['nativeEvent']): string | undefined {
  if (!altKey || metaKey !== MAC || ctrlKey || shiftKey) return undefined;
  // The key's place counts only where it types no ASCII, as in a Russian layout, or with Option on macOS.
  const pressed = /^[ -~]$/.test(key) ? key.toUpperCase() : code.replace('Key', '');
  return [...LETTERS].find(([, letter]) => letter === pressed)?.[0];
}

export function isCharacter({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return key.length === 1 && !ctrlKey && !metaKey && !altKey;
}

export function isInTextField({ target }: KeyboardEvent): boolean {
  return target instanceof HTMLTextAreaElement;
}

/** How a part of a request hears the keys that are pressed anywhere in it. */
export interface KeyTaker {
  takeKey(event: KeyboardEvent): void;
}
