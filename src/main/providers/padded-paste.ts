/** For an agent that hands a paste to whatever has the keyboard as one key, and whose composer drops some character. */

/** A slash command gets a line end: with the caret on its line, Enter may pick a completion and run another command. */
const COMMAND = /^\s*\/.*$/;

/**
 * Adds `padding`, so that a paste matches no key and no path. A paste that the agent collapses is not padded: it cannot
 * pass for a key, and behind its marker the padding would reach the model.
 */
export function padded(text: string, padding: string, longestPlain: { characters: number; lines: number }): string {
  const paste = text.replace(COMMAND, '$&\n') + padding;
  return paste.length > longestPlain.characters || paste.split('\n').length > longestPlain.lines ? text : paste;
}
