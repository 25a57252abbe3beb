/**
 * Claude Code reads the files that a prompt names, wherever they are and without asking, since it takes the prompt for
 * the user's. In another agent's words such a name stays a name, so that the model has to ask for the file with a tool.
 */

/**
 * An `@` begins a mention after a space, and after the punctuation of scripts that have no spaces. Even a plain name may
 * be a link that leads out of the folder. The `@@` of a diff names nothing.
 */
const MENTION_SIGN = /(?<![!-~])@(?!@?(?: |\n|$))/g;
/** Claude Code cuts a paste here, and attaches each piece that is a picture's path. */
const BEFORE_PATH = /(\n| (?=\/|[A-Za-z]:\\))/;
const PICTURE_PATH = /^\s*\/.*\.(?:png|jpe?g|gif|webp)\s*$/is;
/** What is taken out of a path before it is read. */
const QUOTING = /['"\\\p{Cf}]/gu;

/** The text with a backslash before each mention, and each picture's path in backticks. */
export function withFilesUnread(text: string): string {
  return text
    .replace(MENTION_SIGN, '\\@')
    .split(BEFORE_PATH)
    .map((piece) => (PICTURE_PATH.test(piece.replace(QUOTING, '')) ? `\`${piece}\`` : piece))
    .join('');
}
