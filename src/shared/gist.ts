/** A request in one line, by which it cannot be answered. */
import type { Decision } from './decisions.ts';

/** More than a row has room for. */
const GIST_LENGTH = 160;

export function gistOf(decision: Decision): string {
  const text = wholeGistOf(decision);
  return text.length > GIST_LENGTH ? `${text.slice(0, GIST_LENGTH)}…` : text;
}

function wholeGistOf({ kind, format, detail, title, questions }: Decision): string {
  if (format === 'command') return detail;
  if (kind === 'plan' && format === 'markdown') return planTitleOf(detail) ?? title;
  if (questions.length > 0) return questions.map(({ text }) => text).join(' · ');
  // A question that was read off the screen has only "Question" for a title.
  return (kind === 'question' && detail.replace(/\n.*/s, '')) || title;
}

/** A plan's first line is its heading, or else its opening words. */
function planTitleOf(plan: string): string | undefined {
  const heading = /^[#\s]*(?:Plan: *)?(.*)/.exec(plan)?.[1]?.trim();
  return heading ? `Plan: ${heading}` : undefined;
}
