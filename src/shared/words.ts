/**
 * What a search takes for a word. The index, the queries and the marks on a match all come from here, so they agree.
 * SQLite's own tokenizers would not do: one takes a sentence of Chinese for a word, and the other needs three letters.
 */
import type { MarkedText } from './history.ts';

const UNSPACED_SCRIPTS = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar', 'Tibetan'];
/** Each letter of these scripts is a word, and so is an emoji. A search then finds any run of them. */
const ALONE = `[[[${UNSPACED_SCRIPTS.map((name) => `\\p{scx=${name}}`).join('')}]&&[\\p{L}\\p{N}]]\\p{Extended_Pictographic}]`;
const WORD = new RegExp(`${ALONE}\\p{M}*|(?:[[\\p{L}\\p{N}]--${ALONE}]\\p{M}*)+`, 'gv');
/** Accents, an emoji's variation selector, and the spaces and brackets that some symbols decompose into. */
const IGNORED = /[\u0300-\u036f]|[\ufe00-\ufe0f]|[\p{ASCII}--\w]/gv;

/** These bound the work that a pasted page of text can ask for. What is beyond them is not searched for. */
const MOST_TERMS = 16;
const LONGEST_TERM = 32;

/** In characters: how much a snippet shows before its match, and in all. */
const SNIPPET = { lead: 24, length: 200 };

/** Words that must follow each other, of which the last may be only begun: `api/lo` is found in `api/login.ts`. */
export type Term = readonly string[];

interface Word {
  readonly folded: string;
  readonly start: number;
  readonly end: number;
}

interface Span {
  readonly start: number;
  readonly end: number;
}

/** Without case or accents. None holds a space, or any ASCII but letters and digits. */
export function wordsOf(text: string): string[] {
  return Array.from(wordsIn(text), ({ folded }) => folded);
}

/** Every text is a query: spaces part its terms, and no character or word has a meaning of its own. */
export function termsOf(query: string): Term[] {
  const terms = query.split(/\s+/).map((part) => wordsOf(part).slice(0, LONGEST_TERM));
  return terms.filter((term) => term.length > 0).slice(0, MOST_TERMS);
}

export function marked(text: string, terms: readonly Term[]): MarkedText {
  const pieces: MarkedText = [];
  let done = 0;
  for (const { start, end } of [...matchesIn(text, terms)].sort((a, b) => a.start - b.start)) {
    pieces.push({ text: text.slice(done, start), matched: false });
    pieces.push({ text: text.slice(Math.max(done, start), end), matched: true });
    done = Math.max(done, end);
  }
  return [...pieces, { text: text.slice(done), matched: false }].filter((piece) => piece.text !== '');
}

/** The text around its first match, on one line. */
export function snippetOf(text: string, terms: readonly Term[]): MarkedText {
  const line = text.replace(/\s+/g, ' ').trim();
  const [first] = matchesIn(line, terms);
  const at = first?.start ?? 0;
  const earliest = Math.max(0, at - SNIPPET.lead);
  const start = earliest === 0 ? 0 : earliest + line.slice(earliest, at).indexOf(' ') + 1;
  const end = start + SNIPPET.length;
  const shown = line.slice(start, end).replace(/\p{Surrogate}/gu, '');
  return marked(`${start > 0 ? '…' : ''}${shown}${end < line.length ? '…' : ''}`, terms);
}

function* wordsIn(text: string): Generator<Word> {
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const folded = fold(word);
    if (folded !== '') yield { folded, start: index, end: index + word.length };
  }
}

function fold(word: string): string {
  if (/^\w+$/.test(word)) return word.toLowerCase();
  // A Greek word that is only begun may end in the sigma that belongs at a word's end.
  return word.normalize('NFKD').toLowerCase().replace(IGNORED, '').replaceAll('ς', 'σ').normalize();
}

/** In the order in which they end. */
function* matchesIn(text: string, terms: readonly Term[]): Generator<Span> {
  if (terms.length === 0) return;
  const seen: Word[] = [];
  for (const word of wordsIn(text)) {
    seen.push(word);
    for (const term of terms) {
      const first = seen.length - term.length;
      const fits = (part: string, index: number): boolean =>
        index === term.length - 1 ? word.folded.startsWith(part) : seen[first + index]?.folded === part;
      if (term.every(fits)) yield { start: (seen[first] ?? word).start, end: word.end };
    }
  }
}
