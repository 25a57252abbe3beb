/** A file that a prompt names with `@`. */
import { z } from 'zod';
import { quotePath } from './shell-words.ts';

/** How an agent wants a name with spaces: as `@"my notes.txt"` or as `@my\ notes.txt`. */
export const MentionStyle = z.enum(['quoted', 'escaped']);
export type MentionStyle = z.infer<typeof MentionStyle>;

/** No path is longer, and a prompt can be a megabyte. */
const LONGEST_MENTION = 1024;
/** An `@` begins a word, so an address is no mention. */
const AT_END = /(?<=^|[\s(])@(?:"([^"\n]*)"?|((?:\\.|[^\s\\])*\\?))$/;
const ANYWHERE = /@(?:"[^"\n]*"|(?:\\.|[^\s\\])+)/;

export function mentionOf(path: string, style: MentionStyle): string {
  if (style === 'escaped') return `@${quotePath(path)}`;
  return /\s/.test(path) ? `@"${path}"` : `@${path}`;
}

/** The mention that the text ends in, whole or half typed: where its `@` is, and the name so far. */
export function lastMention(text: string): { start: number; name: string } | null {
  const [whole, quoted, bare = ''] = AT_END.exec(text.slice(-LONGEST_MENTION)) ?? [];
  if (whole === undefined) return null;
  return { start: text.length - whole.length, name: quoted ?? bare.replace(/\\(.?)/g, '$1') };
}

export function betweenMentions(text: string): string[] {
  return text.split(ANYWHERE);
}
