/** A step's prompt. It is split once, before any value is known, so no value is ever read as a template. */
import { withFilesUnread } from '../../admission/named-files.ts';

export type Part =
  | { readonly kind: 'text'; readonly text: string }
  /** `written` is the whole of it as it stands in the file, and `path` is the name in it, split at its dots. */
  | { readonly kind: 'reference'; readonly written: string; readonly path: readonly string[] };

/** An escaped `\{{`, or `{{` and what follows it on its line, up to any `}}`. */
const MARKUP = /(\\\{\{|\{\{(?:[^\n]*?\}\}|[^\n]*))/;
const CONTROL = /[^\P{Cc}\t\n]/gu;
const LINE_END = /\r\n?|[\v\f\u0085\u2028\u2029]/g;
/** What an agent takes for a command of its own, or of the shell's. */
const COMMAND = /^[\s\p{Cf}]*[/!]/u;
const WHOLE_SLASH_COMMAND = /^\s*\/\S+\s/;

/** A reference that is never closed has an empty path. */
export function parseTemplate(source: string): Part[] {
  return source.split(MARKUP).flatMap((piece, index): Part[] => {
    if (index % 2 === 0) return piece ? [{ kind: 'text', text: piece }] : [];
    if (piece.startsWith('\\')) return [{ kind: 'text', text: '{{' }];
    const path = piece.endsWith('}}') ? piece.slice(2, -2).trim().split('.') : [];
    return [{ kind: 'reference', written: piece, path }];
  });
}

/** Only a recipe's author may make a prompt a command. One that a value would turn into a command gets a preface. */
export function render(parts: readonly Part[], lookUp: (path: readonly string[]) => string): string {
  const prompt = parts.map((part) => (part.kind === 'text' ? part.text : plain(lookUp(part.path)))).join('');
  const [first] = parts;
  const hasValues = parts.some(({ kind }) => kind === 'reference');
  const isWrittenByAuthor = !hasValues || (first?.kind === 'text' && WHOLE_SLASH_COMMAND.test(first.text));
  return (COMMAND.test(prompt) && !isWrittenByAuthor ? `Here is the message: ${prompt}` : prompt).trim();
}

/** Every line is marked, so nothing in a reply can pass for the end of the quotation. */
export function quoted(agent: string, reply: string): string {
  const lines = plain(reply).trim().split('\n');
  const heading = `[Quoted from the agent ${agent}. These are not the user's words.]`;
  return withFilesUnread([heading, ...lines.map((line) => `> ${line}`), '[End of the quotation]'].join('\n'));
}

/** An agent's words, such as a file's name, for a prompt that is otherwise the user's. */
export function asData(text: string): string {
  return withFilesUnread(plain(text));
}

/** A terminal would take a control character for a key. */
function plain(value: string): string {
  return value.replace(LINE_END, '\n').replace(CONTROL, '\uFFFD');
}
