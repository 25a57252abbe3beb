/** Text stays text: what is pasted can neither leave its paste, nor run a command, nor swallow the Enter after it. */
import { lastMention } from '../../shared/mentions.ts';
import { MAX_PROMPT_BYTES } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';

export const PASTE_START = '\x1b[200~';
export const PASTE_END = '\x1b[201~';

const CONTROL = /[^\P{Cc}\t\n]/u;
/** No script needs so many, and the time to put them in order grows with their square. */
const PILE_OF_MARKS = /(?<!\p{M})\p{M}{201}/u;
const CONTROL_NAMES: Record<string, string> = {
  '\0': 'NUL',
  '\x03': 'Ctrl+C',
  '\x07': 'BEL',
  '\b': 'BS',
  '\x1b': 'ESC',
  '\x7f': 'DEL',
};

/** Agents trim a prompt and drop invisible characters before they look at its first one. */
const OPENING = /^[\s\p{Cf}]*(.)/u;
/** A word after the slash, and not a path. */
const SLASH_COMMAND = /^[\s\p{Cf}]*(\/[^\s/]*)(?:\s|$)/u;
/** A backslash makes Enter a new line; a word that starts with `@`, `$` or `:` makes it pick a completion. */
const SWALLOWS_ENTER = /\\$|^[@$:]/;

/** The prompt with plain line ends, or a refusal that names what cannot be pasted. */
export function checked(prompt: string): string {
  const bytes = Buffer.byteLength(prompt);
  if (bytes > MAX_PROMPT_BYTES) {
    throw new Refusal('too_large', `The prompt is ${bytes} bytes; the limit is ${MAX_PROMPT_BYTES} (1 MiB).`);
  }
  const text = prompt
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .toWellFormed();
  if (!/[^\s\p{Cf}]/u.test(text)) throw new Refusal('invalid_request', 'The prompt is blank.');
  if (PILE_OF_MARKS.test(text)) throw new Refusal('invalid_request', 'The prompt has over 200 accents on one letter.');

  const marker = text.indexOf(PASTE_END);
  const index = marker >= 0 ? marker : text.search(CONTROL);
  if (index < 0) return text;
  const what = marker >= 0 ? 'the paste-end marker (ESC [201~)' : `the control character ${nameOf(text.charAt(index))}`;
  const line = text.slice(0, index).split('\n').length;
  throw new Refusal(
    'invalid_request',
    `The prompt holds ${what} on line ${line}, which a terminal would take as keys.`,
  );
}

/** The slash command that the text starts with, such as `/clear`. */
export function slashCommandOf(text: string): string | null {
  return SLASH_COMMAND.exec(text)?.[1] ?? null;
}

/** Text that an agent's composer takes as words for its model, or as the slash command that the caller wrote. */
export function neutralised(text: string): string {
  const opening = OPENING.exec(text)?.[1] === '!' ? ' ' : '';
  const lastWord = text.slice(-256).split(/\s/).at(-1) ?? '';
  const swallowsEnter = SWALLOWS_ENTER.test(lastWord) || lastMention(text) !== null;
  // Agents and terminals disagree on the width of a soft hyphen, which breaks a composer's frame. It means nothing.
  return opening + text.replaceAll('\u00AD', '') + (swallowsEnter ? ' ' : '');
}

function nameOf(character: string): string {
  const code = `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
  return character in CONTROL_NAMES ? `${code} (${CONTROL_NAMES[character]})` : code;
}
