/** Kimi Code's dialogs, which stand between two rules in the composer's place. */
import type { Cell } from '../../terminal/frame.ts';
import { keyOf, permissionChoices, questionDialog, terminalOnly } from '../dialog.ts';
import type { Choice, Dialog, Subject } from '../reading.ts';
import { dedented, lastMenu, lastParagraph, paragraphs, type Rows, unwrapped } from '../rows.ts';

export const REVIEW_RULE = 'kimi.question_review';
/** A picked answer leads to a review, whose first option submits it. */
const CONFIRM = { rule: REVIEW_RULE, keys: '1' };
/** A command's lines follow `$` or `·`. Its wrapped rows and its description follow neither. */
const COMMAND_LINE = /^ {3}[$·](?: |$)/;
const COMMAND_COLUMN = 5;
/** A line of a file, after its number and any sign of change. */
const FILE_LINE = /^ {3,7}\d+ (?:[-+ ]|$)/;
export const APPROVAL_OPTION = /^ {3}(?<pointer>[▶ ]) (?<key>\d)\. (?<label>.*)/;
/** The option of a permission or a plan that opens a field. What is typed there follows it. */
export const FEEDBACK_OPTION = /^(?:Reject with feedback|Revise)(?: {2}|$)/;
/** The hint under a question, which tells one whose heading is out of view. */
const QUESTION_HINT = /^(?:↑↓ select 1-\d \/ ↵|type answer ↵ save)/;
/** The row that joins a question while its field is open. */
const FIELD_NOTE = '    Type your answer, then';
const QUESTION_OPTION = /^ {3}(?<pointer>[→ ]) \[(?<key>\d+)\] ?(?<label>.*)/;
/** The first words of options that tell a list which Kimi opened by itself, even where its title is cut off. */
const UNPROMPTED_OPTIONS = ['Compact and continue', 'Do not start'];
const TRUST_CHOICES: readonly Choice[] = [
  {
    id: 'allow',
    label: 'Trust',
    grants:
      'Starts this folder’s MCP servers, now and at later launches. Kimi Code keeps that in ~/.kimi-code/workspace-trust',
    // Up stops at the first option.
    keys: '\x1b[A\r',
  },
  { id: 'deny', label: 'Exit Kimi Code', keys: '\x1b' },
];

export interface Panel {
  /** The rows between the rules. */
  readonly rows: Rows;
  /** The upper rule is in view. */
  readonly whole: boolean;
  cells(y: number): Cell[];
}

export function dialogIn(panel: Panel): Dialog | null {
  return trust(panel.rows) ?? question(panel.rows) ?? approval(panel) ?? unpromptedMenu(panel.rows);
}

/** Kimi's offer to update itself, which comes before its own screen and has no rules around it. */
export function updateOffer(rows: Rows): Dialog | null {
  const [hint, choices = []] = paragraphs(rows).slice(-2);
  const isOffer = unwrapped(hint ?? []).startsWith('↑↓ choose') && /^ [❯ ] Install update now/.test(choices[0] ?? '');
  return isOffer ? terminalOnly('other', 'Kimi Code Update Available', '') : null;
}

export function isReview(rows: Rows): boolean {
  const labels = lastMenu(rows, QUESTION_OPTION)?.options.map(({ label }) => label);
  return labels?.join() === 'Submit,Cancel' && rows.some((row) => row.startsWith('  Ready to submit'));
}

/** A list that Kimi opens for an expired cache or a goal's permissions. Unlike a picker's, its title is a question. */
function unpromptedMenu(rows: Rows): Dialog | null {
  const [title = '', hint = '', ...body] = rows;
  const labels = rows.flatMap((row) => /^ {3}[❯ ] (\S+ \S+ \S+)/.exec(row)?.[1] ?? []);
  const asks = title.endsWith('?') || labels.some((label) => UNPROMPTED_OPTIONS.includes(label));
  if (!asks || !rows.some((row) => row.startsWith('   ❯ '))) return null;
  if (!hint.startsWith('  ↑↓')) return terminalOnly('other', 'Kimi Code asks how to go on', '');
  const list = body.findIndex((row) => /^ {3}[❯ ] \S/.test(row));
  return terminalOnly('other', title.trim(), unwrapped(body.slice(0, list)));
}

function trust(rows: Rows): Dialog | null {
  const list = rows.findLastIndex((row) => /^ {3}[❯ ] Trust this folder$/.test(row));
  // The servers that trust would start are listed above the options, so none is offered unless all of that is in view.
  if (rows[0] === '  Trust this folder?') {
    const detail = dedented(rows.slice(rows.indexOf(''), list < 0 ? undefined : list));
    return { ...terminalOnly('trust', 'Trust this folder?', detail), choices: list < 0 ? [] : TRUST_CHOICES };
  }
  const listed = rows.some((row) => /^ {3}[❯ ] Don't trust$/.test(row));
  return listed ? terminalOnly('trust', 'Trust this folder?', '') : null;
}

function question(rows: Rows): Dialog | null {
  const menu = lastMenu(rows, QUESTION_OPTION);
  const hint = unwrapped(lastParagraph(rows));
  if (rows[0] !== '  question' && !menu && !QUESTION_HINT.test(hint)) return null;
  const review = isReview(rows);
  const mark = review ? '   Q  ' : '  ? ';
  const start = rows.findIndex((row) => row.startsWith(mark));
  const end = rows.findIndex((row, y) => y > start && /^ {3}(?:→ | {0,2}\[)/.test(row));
  const asked = start < 0 ? [] : rows.slice(start, end).filter((row) => !row.startsWith(FIELD_NOTE));
  const text = asked.map((row, y) => (y === 0 ? row.slice(mark.length) : row));
  // There is a tab for each question, and one to submit.
  const tabs = rows[0] === '  question' ? (paragraphs(rows)[1] ?? []).join('  ').trim().split(/ {2,}/) : [];
  const isSingle = tabs.length === 2 && !review && !/\btoggle\b/.test(hint);
  // The last option is the free-text field, whatever has been typed over its label.
  const own = isSingle ? (menu?.options.slice(0, -1) ?? []) : [];
  const dialog = questionDialog(text, own, hint.startsWith('↑↓ select'));
  return { ...dialog, choices: dialog.choices.map((choice) => ({ ...choice, confirm: CONFIRM })) };
}

function approval({ rows, whole, cells }: Panel): Dialog | null {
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
  const hasField = keyOf(menu.options, FEEDBACK_OPTION) !== undefined;
  const choices = permissionChoices(allow, keyOf(menu.options, /^Reject$/));
  return {
    kind: 'permission',
    title: title || 'Approve this call?',
    detail: dedented(body),
    warnings: dangersIn(body),
    choices: choices.map((choice) => (choice.id === 'deny' && hasField ? { ...choice, takes_message: true } : choice)),
    armed,
    subject: subjectOf(title, body, (y) => cells(heading.length + y)[COMMAND_COLUMN]?.color),
  };
}

/** Kimi names what is dangerous about a command in a row above it. */
function dangersIn(body: Rows): string[] {
  const above = body.slice(
    0,
    Math.max(
      body.findIndex((row) => COMMAND_LINE.test(row)),
      0,
    ),
  );
  const dangers = above.flatMap((row) => /^ {3}Dangerous: (.+)/.exec(row)?.[1] ?? []);
  return dangers.map((danger) => `Kimi Code calls this dangerous: ${danger}`);
}

function subjectOf(title: string, body: Rows, colorOf: (y: number) => number | undefined): Subject {
  const untitled = title === '';
  if (/^(?:Write this file|Apply these edits)/.test(title) || (untitled && body.some((row) => FILE_LINE.test(row)))) {
    return editOf(body);
  }
  if (!untitled && !/\bcommand\b/.test(title)) return { kind: 'tool', heading: title };
  const dollar = body.findIndex((row) => COMMAND_LINE.test(row) && row.startsWith('   $'));
  const start = Math.max(dollar, 0);
  // Only its colour tells the command's description from a wrapped row of the command.
  const color = colorOf(body.findIndex((row, y) => y >= start && row.length > COMMAND_COLUMN));
  const rows = body.filter((_, y) => y >= start && colorOf(y) === color).map((row) => row.slice(COMMAND_COLUMN));
  return dollar < 0 ? { kind: 'command', rows, cut: 'start' } : { kind: 'command', rows };
}

function editOf(body: Rows): Subject {
  const first = body.find((row) => row !== '') ?? '';
  const path = FILE_LINE.test(first) ? '' : first.trim().replace(/^(?:[+-]\d+ )+/, '');
  if (path !== '' && !path.endsWith('...')) return { kind: 'files', paths: [path] };
  const lines = body.filter((row) => FILE_LINE.test(row)).map((row) => row.replace(FILE_LINE, ''));
  return { kind: 'edit', pathStart: path.slice(0, -'...'.length), lines };
}
