/**
 * Gemini CLI hands a paste to whatever has the keyboard, as one key. A dialog takes a lone digit or space for a choice,
 * and the session browser takes a lone `x` to delete. The composer rewrites a paste that is a file's path as a mention.
 */
import { padded } from '../padded-paste.ts';
import type { Pasting } from '../provider.ts';

/** Added to a paste so that it matches no key and no path. The composer drops it afterwards. */
const ZERO_WIDTH_SPACE = '\u200B';
const LONGEST_PLAIN_PASTE = { characters: 500, lines: 5 };

export const paste: Pasting = {
  inert: (text) => padded(text, ZERO_WIDTH_SPACE, LONGEST_PLAIN_PASTE),
  // For 40 ms after a paste, and until the repaint after that, Enter is a new line.
  settleMs: 100,
};
