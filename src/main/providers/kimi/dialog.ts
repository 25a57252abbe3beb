/** Kimi Code's dialogs, which stand between two rules in the composer's place. */
import { keyOf, permissionChoices, questionChoices, terminalOnly } from '../dialog.ts';
import type { Dialog, Subject } from '../reading.ts';
import { dedented, lastMenu, lastParagraph, paragraphs, type Rows, unwrapped } from '../rows.ts';

export const REVIEW_RULE = 'kimi.question_review';
/** A picked answer leads to a review, whose first option submits it. */
const CONFIRM = { rule: REVIEW_RULE, keys: '1' };
const APPROVAL_OPTION = /^ {3}(?<pointer>[▶ ]) (?<key>\d)\. (?<label>.*)/;
const QUESTION_OPTION = /^ {3}(?<pointer>[→ ]) \[(?<key>\d+)\] ?(?<label>.*)/;

/** `rows` are those between the rules. Unless the dialog is `whole`, its start is above the screen. */
export function dialogIn(rows: Rows, whole: boolean): Dialog | null {
  return trust(rows) ?? question(rows) ?? approval(rows, whole);
}

export function isReview(rows: Rows): boolean {
  const labels = lastMenu(rows, QUESTION_OPTION)?.options.map(({ label }) => label);
  return labels?.join() === 'Submit,Cancel' && rows.some((row) => row.startsWith('  Ready to submit'));
}

function trust(rows: Rows): Dialog | null {
  const [, folder = []] = paragraphs(rows);
  if (rows[0] === '  Trust this folder?') return terminalOnly('trust', 'Trust this folder?', dedented(folder));
  const listed = rows.some((row) => /^ {3}[❯ ] Don't trust$/.test(row));
  return listed ? terminalOnly('trust', 'Trust this folder?', '') : null;
}

function question(rows: Rows): Dialog | null {
  const menu = lastMenu(rows, QUESTION_OPTION);
  if (rows[0] !== '  question' && !menu) return null;
  const review = isReview(rows);
  const mark = review ? '   Q  ' : '  ? ';
  const start = rows.findIndex((row) => row.startsWith(mark));
  const end = rows.findIndex((row, y) => y > start && /^ {3}(?:→ | {2}\[)/.test(row));
  const text = start < 0 ? [] : rows.slice(start, end).map((row, y) => (y === 0 ? row.slice(mark.length) : row));
  // There is a tab for each question, and one to submit.
  const tabs = rows[0] === '  question' ? (paragraphs(rows)[1] ?? []).join('  ').trim().split(/ {2,}/) : [];
  const hint = unwrapped(lastParagraph(rows));
  const listing = /^↑↓ select/.test(hint);
  const isSingle = tabs.length === 2 && !review && !/\btoggle\b/.test(hint);
  // The last option is the free-text field, whatever has been typed over its label.
  const own = isSingle ? questionChoices(menu?.options.slice(0, -1) ?? []) : [];
  return {
    kind: 'question',
    title: 'Question',
    detail: unwrapped(text),
    choices: own.map((choice) => ({ ...choice, confirm: CONFIRM })),
    armed: listing,
    subject: { kind: 'question', rows: text },
  };
}

function approval(rows: Rows, whole: boolean): Dialog | null {
  const menu = lastMenu(rows, APPROVAL_OPTION);
  if (!menu?.options.some((option) => option.highlighted)) return null;
  const above = rows.slice(0, menu.top);
  const heading = above[0]?.startsWith('   ▶ ') ? (paragraphs(above)[0] ?? []) : [];
  if (whole && heading.length === 0) return null;
  const title = unwrapped(heading).slice('▶ '.length);
  const body = above.slice(heading.length);
  const armed = unwrapped(lastParagraph(rows)).startsWith('↑/↓ select');
  const allow = keyOf(menu.options, /^Approve once$/);
  if (allow === undefined) {
    return { ...terminalOnly(/\bplan\b/i.test(title) ? 'plan' : 'other', title, dedented(body)), armed };
  }
  return {
    kind: 'permission',
    title: title || 'Approve this call?',
    detail: dedented(body),
    choices: permissionChoices(allow, keyOf(menu.options, /^Reject$/)),
    armed,
    subject: subjectOf(title, body),
  };
}

function subjectOf(title: string, body: Rows): Subject {
  if (/^(?:Write this file|Apply these edits)/.test(title)) {
    const [lines = []] = paragraphs(body);
    const content = lines.findIndex((row, y) => y > 0 && row.startsWith('    '));
    const path = content < 0 ? lines : lines.slice(0, content);
    return { kind: 'path', rows: path.map((row) => row.replace(/^ {3}(?:[+-]\d+(?: |$))+/, '')) };
  }
  const start = body.findIndex((row) => /^ {3}\$(?: |$)/.test(row));
  if (start >= 0 && (title === '' || /\bcommand\b/.test(title))) {
    return { kind: 'command', rows: body.slice(start).map((row) => row.slice('   $'.length)) };
  }
  return title === '' ? { kind: 'command', rows: body, cut: 'start' } : { kind: 'tool', rows: [title] };
}
