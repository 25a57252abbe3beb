/** Codex's dialogs. They have no frame: a heading, a numbered list and a hint stand where the composer was. */
import { type DrawnDialog, keyOf, permissionChoices, questionDialog, terminalOnly } from '../dialog.ts';
import { chord } from '../keystroke.ts';
import type { Dialog, Subject } from '../reading.ts';
import { dedented, entries, lastMenu, lastParagraph, paragraphs, type Rows, unwrapped } from '../rows.ts';

const OPTION = /^(?<pointer>[› ]) (?<key>\d+)\. (?<label>.*)/;
const QUESTION_OPTION = /^ {2}(?<pointer>[› ]) (?<key>\d+)\. (?<label>.*)/;
const QUESTION_HEADING = /^ {2}Question \d+\/(\d+)/;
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
/** Stands for the rows of a tall command that do not fit. */
const ELISION = /^\s*\[… \d+ lines?\]/;

export function dialogIn(screen: Rows): DrawnDialog | null {
  const hint = unwrapped(lastParagraph(screen));
  const asked = /\bto submit\b/.test(hint) && form(screen);
  if (asked) return asked;
  if (/\bto submit (?:answer|all)/.test(hint)) return question(screen, hint);
  const menu = lastMenu(screen, OPTION);
  if (!menu?.options.some((option) => option.highlighted) || !/\b(?:enter|confirm|select)\b/i.test(hint)) return null;
  const above = screen.slice(0, menu.top).map((row) => (/^[↑↓]$/.test(row) ? '' : row));
  return (
    (/ to confirm/.test(hint) ? approval(above, screen.slice(menu.top), hint) : null) ??
    headedBy(/^ {2}Implement this plan\?/, 'plan', above) ??
    headedBy(/^ {2}(?:Folder access|Trust this folder\?)/, 'trust', above) ??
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

function headedBy(pattern: RegExp, kind: Dialog['kind'], above: Rows): DrawnDialog | null {
  const top = headingIn(above, pattern);
  if (top < 0) return null;
  const [title = '', ...detail] = above.slice(top);
  return { top, dialog: terminalOnly(kind, title.trim(), dedented(detail)) };
}

function approval(above: Rows, list: Rows, hint: string): DrawnDialog | null {
  const top = headingIn(above, /^ {2}(?:Would you like to|Do you want to|Allow) /);
  if (top < 0) return null;
  const [heading = []] = paragraphs(above.slice(top));
  const body = above.slice(top + heading.length);
  const title = unwrapped(heading);
  const subject = subjectOf(title, body);
  const allow = shortcutOf(
    list,
    /^(?:Yes, (?:proceed|just this once|grant these permissions for this turn)|Allow(?: {2}|$))/,
  );
  // In a short window the option that denies may be out of view, and then the hint's key for cancelling is used.
  const deny =
    shortcutOf(list, /^(?:No, and tell|No, continue|Deny|Cancel)\b/) ?? keyNamed(/ or (.+) to cancel/.exec(hint)?.[1]);
  const choices = permissionChoices(allow, deny);
  return { top, dialog: { kind: 'permission', title, detail: dedented(body), choices, armed: true, subject } };
}

/** The shortcut in brackets after an option. The user's keymap may have given the option's number to another one. */
function shortcutOf(list: Rows, label: RegExp): string | undefined {
  const options = entries(paragraphs(list)[0] ?? [], (row) => OPTION.test(row));
  const option = options.find(([row = '']) => label.test(OPTION.exec(row)?.groups?.label ?? '')) ?? [];
  return keyNamed(/\(([^()]+)\)$/.exec(unwrapped(option))?.[1]);
}

/** The bytes for a key as a hint names it, such as `y`, `^c` or `ctrl + a`. */
function keyNamed(name: string | undefined): string | undefined {
  const spelledOut = name?.replace(/\^(?=\S)/g, 'ctrl+').replaceAll(' + ', '+');
  return chord(spelledOut?.split(' ') ?? []);
}

function subjectOf(title: string, body: Rows): Subject {
  const command = body.findIndex((row, y) => /^ {2}\$(?: |$)/.test(row) && !body[y - 1]);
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
  const choices = permissionChoices(keyOf(menu.options, /^Allow(?: {2}|$)/), keyOf(menu.options, /^Cancel\b/));
  const subject: Subject = { kind: 'tool', heading: `${server} ${tool}` };
  return { top, dialog: { kind: 'permission', title, detail, choices, armed: true, subject } };
}

function question(screen: Rows, hint: string): DrawnDialog | null {
  const top = screen.findLastIndex((row) => QUESTION_HEADING.test(row));
  const rows = screen.slice(top + 1);
  if (top < 0 || rows.some((row) => /^[^ ↑↓]/.test(row))) return null;
  const menu = lastMenu(rows, QUESTION_OPTION);
  const text = menu ? rows.slice(0, menu.top) : (paragraphs(rows)[0] ?? []);
  const own = (menu?.options ?? [])
    .map((option) => ({ ...option, label: option.label.split('  ')[0] ?? '' }))
    .filter(({ label }) => !label.startsWith('None of the'));
  const isSingle = QUESTION_HEADING.exec(screen[top] ?? '')?.[1] === '1';
  return { top, dialog: questionDialog(text, isSingle ? own : [], /\bto add notes/.test(hint)) };
}
