/**
 * Gemini CLI hands a paste to whatever has the keyboard, as one key. A dialog takes a lone digit or space for a choice,
 * and the session browser takes a lone `x` to delete. The composer rewrites a paste that is a file's path as a mention.
 */
import type { Pasting } from '../provider.ts';

/** Added to a paste so that it matches no key and no path. The composer drops it afterwards. */
const ZERO_WIDTH_SPACE = '\u200B';
/** A longer paste is not padded: it cannot pass for a key, and behind its marker the padding would reach the model. */
const LONGEST_PLAIN_PASTE = { characters: 500, lines: 5 };
/** A slash command gets a line end: with the caret on its line, Enter may pick a completion and run another command. */
const COMMAND = /^\s*\/.*$/;

export const paste: Pasting = {
  inert(text: string): string {
    const padded = text.replace(COMMAND, '$&\n') + ZERO_WIDTH_SPACE;
    const { characters, lines } = LONGEST_PLAIN_PASTE;
    return padded.length > characters || padded.split('\n').length > lines ? text : padded;
  },
  // For 40 ms after a paste, and until the repaint after that, Enter is a new line.
  settleMs: 100,
};
