/** For agents that draw a form one question at a time: which question a page shows, and the keys that move about it. */
import type { Question } from '../../shared/decisions.ts';
import { shows } from './dialog.ts';
import type { Ask } from './hook-event.ts';
import { type Dialog, squash } from './reading.ts';

const REVIEW = /^Review your answers:/;

/** As `shows`, but a form is one request on all its pages. */
export function showsAnyPage(dialog: Dialog, ask: Ask): boolean {
  const { questions = [] } = ask;
  return shows(dialog, ask) || pageOf(dialog, questions) !== null;
}

/**
 * The place of the question that this dialog shows, counted from 0. The page that reviews the answers comes after the
 * last. Null if it could be none of them, or several.
 */
export function pageOf({ subject, detail }: Dialog, questions: readonly Question[]): number | null {
  if (subject?.kind !== 'question') return null;
  const drawn = withoutMarkup(subject.rows.join(''));
  const [page, ...others] = questions.flatMap(({ text }, index) => {
    const asked = withoutMarkup(text);
    return drawn !== '' && (subject.cut ? asked.startsWith(drawn) : asked === drawn) ? index : [];
  });
  if (page !== undefined) return others.length === 0 ? page : null;
  return questions.length > 1 && REVIEW.test(detail) ? questions.length : null;
}

/** Whether each question can be told from the others on screen, as answering by keys needs. */
export function areDistinct(questions: readonly Question[]): boolean {
  return new Set(questions.map(({ text }) => withoutMarkup(text))).size === questions.length;
}

/** The arrow keys that take a list's highlight from one place to another. */
export function arrows(from: number, to: number): string {
  return (to < from ? '\x1b[A' : '\x1b[B').repeat(Math.abs(to - from));
}

/** An agent may draw a question as Markdown, which drops or changes its marks. */
function withoutMarkup(text: string): string {
  return squash(text).replace(/[^\p{L}\p{N}\p{Extended_Pictographic}]/gu, '');
}
