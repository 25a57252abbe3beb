/** Codex's dialogs. They have no frame: a heading, a numbered list and a hint stand where the composer was. */

import { type DrawnDialog, questionDialog, terminalOnly } from '../dialog.ts';
import type { Choice, Dialog, Subject } from '../reading.ts';
import {
  dedented,
  entries,
  lastMenu,
  lastParagraph,
  type Menu,
  type Option,
  paragraphs,
  type Rows,
  unwrapped,
} from '../rows.ts';
import { reachesNetwork } from '../warnings.ts';
import { approvalChoices, OPTION, planChoices, toolChoices, trustChoices } from './choices.ts';

const QUESTION_OPTION = /^ {2}(?<pointer>[› ]) (?<key>\d+)\. (?<label>.*)/;
const QUESTION_HEADING = /^ {2}Question (\d+)\/(\d+)/;
const FORM_HEADING = /^ {2}Field \d+\/\d+/;
/** The menus that Codex opens by itself, as against the pickers that its user opens. */
const NOTICE = new RegExp(
  `^ {2}(?:\\S+\\s)?(?:${[
    'Hooks need review',
    'Action required',
    'Approaching rate limits',
    'Usage limit reached',
    "You've reached your workspace credit limit",
    'Update available',
    'Resume paused goal',
    'Chat (?:stopped|paused) as a precaution',
  ].join('|')})`,
);
/** An offer of another model is known by its options, since its heading changes from one model to the next. */
const MODEL_OFFER = /^(?:Try new model|Retry with a faster model)/;
const COMMAND = /^ {2}\$(?: |$)/;
/** Stands for the rows of a tall command that do not fit. */
const ELISION = /^\s*\[… \d+ lines?\]/;

export function dialogIn(screen: Rows): DrawnDialog | null {
  const hint = unwrapped(lastParagraph(screen));
  const asked = /\bto submit\b/.test(hint) && form(screen);
  if (asked) return asked;
  if (/\bto submit (?:answer|all)/.test(hint)) return question(screen);
  const menu = lastMenu(screen, OPTION);
  if (!menu?.options.some((option) => option.highlighted) || !/\b(?:enter|confirm|select)\b/i.test(hint)) return null;
  const above = screen.slice(0, menu.top).map((row) => (/^[↑↓]$/.test(row) ? '' : row));
  return (
    (/ to confirm/.test(hint) ? approval(above, screen.slice(menu.top), hint) : null) ??
    plan(above, menu) ??
    headedBy(/^ {2}(?:Folder access|Trust this folder\?)/, 'trust', above, trustChoices(menu.options, hint)) ??
    headedBy(NOTICE, 'other', above) ??
    (menu.options.some(({ label }) => MODEL_OFFER.test(label)) ? headedBy(/^ {2}\S/, 'other', above) : null)
  );
}

/** The row of the dialog's heading, or -1. A row that starts in column 0 is conversation, and so is all above it. */
function headingIn(above: Rows, pattern: RegExp): number {
  const conversation = above.findLastIndex((row) => /^\S/.test(row));
  const opens = (y: number): boolean => y > conversation && !above[y - 1] && pattern.test(above[y] ?? '');
  // A dialog is set two blank rows below the conversation, whose last answer may quote the same words.
  const apart = above.findLastIndex((_, y) => opens(y) && !above[y - 2]);
  return apart >= 0 ? apart : above.findIndex((_, y) => opens(y));
}

function headedBy(pattern: RegExp, kind: Dialog['kind'], above: Rows, choices: Choice[] = []): DrawnDialog | null {
  const top = headingIn(above, pattern);
  if (top < 0) return null;
  const [title = '', ...detail] = above.slice(top);
  return { top, dialog: { kind, title: title.trim(), detail: dedented(detail), choices, armed: true } };
}

/** The plan is the conversation's last entry. Its start may be out of view, which the hook's account makes up for. */
function plan(above: Rows, { options }: Menu): DrawnDialog | null {
  const drawn = headedBy(/^ {2}Implement this plan\?/, 'plan', above, planChoices(options));
  if (!drawn) return null;
  const start = above.lastIndexOf('• Proposed Plan');
  const rows = above.slice(start + 1, drawn.top).filter((row) => !/^ {2}Worked for |^› /.test(row));
  const detail = [...(start < 0 ? ['(The start of the plan is out of view.)'] : []), dedented(rows)].join('\n\n');
  return { top: drawn.top, dialog: { ...drawn.dialog, detail, format: 'markdown' } };
}

function approval(above: Rows, list: Rows, hint: string): DrawnDialog | null {
  const top = headingIn(above, /^ {2}(?:Would you like to|Do you want to|Allow) /);
  if (top < 0) return null;
  const [heading = []] = paragraphs(above.slice(top));
  const body = above.slice(top + heading.length);
  const title = unwrapped(heading);
  const subject = subjectOf(title, body);
  const choices = approvalChoices(list, hint, subject);
  // A command's own lines may look like a field. They must not give a reason, and no reason may hide a warning.
  const command = body.findIndex((row) => COMMAND.test(row));
  const reason = fieldIn(command < 0 ? body : body.slice(0, command), 'Reason');
  const rule = fieldIn(body, 'Permission rule');
  const [, host] = /network access to "(.+)"/.exec(title) ?? [];
  const warnings = [...(rule ? [`This widens the sandbox: ${rule}`] : []), ...(host ? [reachesNetwork(host)] : [])];
  const detail = dedented(body);
  return { top, dialog: { kind: 'permission', title, detail, reason, warnings, choices, armed: true, subject } };
}

function fieldIn(rows: Rows, label: string): string | null {
  const field = paragraphs(rows)
    .map(unwrapped)
    .findLast((text) => text.startsWith(`${label}: `));
  return field?.slice(`${label}: `.length) ?? null;
}

function subjectOf(title: string, body: Rows): Subject {
  const command = body.findIndex((row, y) => COMMAND.test(row) && !body[y - 1]);
  if (/\bcommand\b/.test(title) && command >= 0) {
    const rows = body.slice(command).map((row, y) => (y === 0 ? row.slice('  $'.length) : row));
    const elision = rows.findIndex((row) => ELISION.test(row));
    return elision < 0 ? { kind: 'command', rows } : { kind: 'command', rows: rows.slice(0, elision), cut: 'end' };
  }
  const fields = entries(body, (row) => /^ {2}[A-Z]\w+:(?: |$)|^$/.test(row));
  const paths = fields
    .filter(([row]) => row?.startsWith('  Destination:'))
    .map((rows) => rows.join('').slice('  Destination:'.length));
  return paths.length > 0 ? { kind: 'files', paths } : { kind: 'tool', heading: title };
}

/** An MCP server's request for input, which is also how Codex asks whether a server's tool may run. */
function form(screen: Rows): DrawnDialog | null {
  const top = screen.findLastIndex((row) => FORM_HEADING.test(row));
  const rows = screen.slice(top + 1);
  if (top < 0 || rows.some((row) => /^[^ ↑↓]/.test(row) || QUESTION_HEADING.test(row))) return null;
  const menu = lastMenu(rows, QUESTION_OPTION);
  const [heading = [], ...rest] = paragraphs(rows.slice(0, menu?.top));
  const body = rest.flat();
  const title = unwrapped(heading);
  if (!menu) {
    // What the user types in the field is no part of the question.
    const field = body.findIndex((row) => row.startsWith('  ›'));
    return { top, dialog: terminalOnly('other', title, dedented(body.slice(0, field))) };
  }
  const detail = dedented(body);
  const [, server, tool] = /^Allow the (.+) MCP server to run tool "(.+)"\?$/.exec(title) ?? [];
  if (!tool) return { top, dialog: terminalOnly('other', title, detail) };
  const choices = toolChoices(menu.options, `${server}’s tool ${tool}`);
  const subject: Subject = { kind: 'tool', heading: `${server} ${tool}` };
  return { top, dialog: { kind: 'permission', title, detail, choices, armed: true, subject } };
}

/** One question of a form, as it is drawn. */
export interface QuestionPage {
  readonly top: number;
  /** Its place among the questions, counted from 0. */
  readonly index: number;
  readonly count: number;
  readonly text: Rows;
  readonly options: readonly Option[];
  /** The field for notes, while it is open. */
  readonly notes: 'closed' | 'empty' | 'written';
}

export function questionPage(screen: Rows): QuestionPage | null {
  const top = screen.findLastIndex((row) => QUESTION_HEADING.test(row));
  const rows = screen.slice(top + 1);
  if (top < 0 || rows.some((row) => /^[^ ↑↓]/.test(row))) return null;
  const [, number, count] = QUESTION_HEADING.exec(screen[top] ?? '') ?? [];
  // The list ends at a blank row. The notes below that may look like an option.
  const first = rows.findIndex((row) => QUESTION_OPTION.test(row));
  const end = rows.findIndex((row, y) => y > first && row === '');
  const menu = lastMenu(end < 0 ? rows : rows.slice(0, end), QUESTION_OPTION);
  const isEmpty = rows.includes('  › Add notes');
  return {
    top,
    index: Number(number) - 1,
    count: Number(count),
    text: menu ? rows.slice(0, menu.top) : (paragraphs(rows)[0] ?? []),
    options: menu?.options ?? [],
    notes: /\bto add notes/.test(unwrapped(lastParagraph(screen))) ? 'closed' : isEmpty ? 'empty' : 'written',
  };
}

function question(screen: Rows): DrawnDialog | null {
  const page = questionPage(screen);
  if (!page) return null;
  const own = page.options
    .map((option) => ({ ...option, label: option.label.split('  ')[0] ?? '' }))
    .filter(({ label }) => !label.startsWith('None of the'));
  return { top: page.top, dialog: questionDialog(page.text, page.count === 1 ? own : [], page.notes === 'closed') };
}
