/** Qwen Code's keys, and what it makes of a paste. It has no keymap, but its vim mode takes some keys away. */
import { padded } from '../padded-paste.ts';
import type { Invocation, Keys, Pasting } from '../provider.ts';
import { setting } from './settings.ts';

/** Ctrl+Q submits at rest and queues during a turn. Dialogs and completion lists ignore it, unlike Enter. */
const QUEUE = '\x11';

export const KEYS: Keys = {
  submit: QUEUE,
  harmless: [QUEUE],
  interrupt: '\x1b',
  newline: '\n',
  // Ctrl+U stops at the start of a line, so Backspace joins that to the one above.
  clearLine: '\x15\x7f',
  // In normal mode, Enter would send a long paste's marker in place of its text.
  insertMode: 'A',
};

/** Vim mode swallows Ctrl+Q and Ctrl+U. It leaves Ctrl+W, which deletes a word or a line end. */
const VIM_KEYS: Partial<Keys> = { submit: '\r', clearLine: '\x17'.repeat(32) };

/** `/vim` saves the setting as it changes the mode. */
export function remappedKeys(invocation: Invocation): Partial<Keys> {
  return setting(invocation, (file) => file.general?.vimMode) ? VIM_KEYS : {};
}

/** A control character that is no key, and that the composer drops. */
const PADDING = '\u0080';
const LONGEST_PLAIN_PASTE = { characters: 1000, lines: 10 };

/** A dialog takes a pasted digit for a choice, and the composer takes a picture's path out of the text to attach it. */
export const paste: Pasting = { inert: (text) => padded(text, PADDING, LONGEST_PLAIN_PASTE), settleMs: 0 };
