/** Gemini CLI's dialogs: a box against the left edge, below the conversation. What the agent quotes is indented. */

import { keyOf, permissionChoices, questionDialog, terminalOnly } from '../dialog.ts';
import type { Dialog, Subject } from '../reading.ts';
import { dedented, entries, lastMenu, lastParagraph, type Menu, paragraphs, type Rows, unwrapped } from '../rows.ts';
import { reachesNetwork } from '../warnings.ts';
import { planChoices, requestChoices, trustChoices } from './choices.ts';

export const OPTION = /^(?<pointer>[● ]) {1,2}(?<key>\d+)\. +(?<label>.*)/;
/** A hint that may hang under a box. */
const HINT = /^ *Press Ctrl\+\w /;
const REQUEST = /^(?:Allow execution of|Apply this change\?|Do you want to proceed\?|To run \[)/;
/** A call's place among the calls of one reply, which changes as the others are answered. */
const POSITION = / +\d+ of \d+$/;
const HIDDEN_LINES = /^ *\.\.\. (?:first |last )?\d+ (?:lines? )?hidden\b/;
/** What follows a question's own words: a note, the list's scroll arrow, or a text field. */
const AFTER_QUESTION = new RegExp(`${HIDDEN_LINES.source}|^\\(Select all that|^▲|^> `);
/** In the hint of a form that has several questions. */
const SEVERAL_PAGES = /to (?:switch questions|edit answers)/;
const OUTSIDE_FILES = 'The following files are outside your workspace:';
/** A line of a file, after its number and any sign of change. */
const FILE_LINE = /^ *\d+ (?:[-+] )?/;

/** The rows inside the box that these rows end with, if they end with one. The box's top may be out of view. */
export function lastBox(rows: Rows): Rows | null {
  const drawn = rows.slice(0, rows.findLastIndex((row) => row !== '' && !HINT.test(row)) + 1);
  const [, margin] = /^( ?)╰─+╯$/.exec(drawn.at(-1) ?? '') ?? [];
  if (margin === undefined) return null;
  const above = drawn.slice(0, -1);
  const top = above.findLastIndex((row) => !row.startsWith(`${margin}│`));
  return above.slice(top + 1).map((row) => inside(row.slice(margin.length)));
}

export function dialogIn(box: Rows): Dialog | null {
  const menu = lastMenu(box, OPTION);
  const offers = (label: RegExp): boolean => keyOf(menu?.options ?? [], label) !== undefined;
  const [heading = []] = paragraphs(box);
  const title = unwrapped(heading).replace(POSITION, '');
  const hint = unwrapped(lastParagraph(box));
  const body = box.slice(0, menu?.top).slice(box.indexOf(heading[0] ?? '') + heading.length);

  if (title === 'Answer Questions') return question(body, menu, hint);
  if (title === OUTSIDE_FILES) return outsideFiles(box);
  // In a low window a form's heading is out of view.
  if (takesKeys(hint) && SEVERAL_PAGES.test(hint)) return question(box.slice(0, menu?.top), menu, hint);
  // Gemini's first paint only measures the command or the diff and leaves its frame empty, so it is no dialog yet.
  if (box.some((row, y) => row.startsWith('╭') && box[y + 1]?.startsWith('╰'))) return null;
  if (menu && offers(/^Allow once$/)) return permission(box.slice(0, menu.top), menu);
  if (title === 'Ready to start implementation?' || offers(/^Yes, (?:automatically|manually)/)) {
    const choices = planChoices(menu?.options ?? [], takesKeys(hint));
    return { ...terminalOnly('plan', 'Ready to start implementation?', dedented(body)), choices };
  }
  if (menu && offers(/^Trust folder/)) {
    const detail = paragraphs(body).map(unwrapped).join('\n\n');
    return {
      ...terminalOnly('trust', 'Do you trust the files in this folder?', detail),
      choices: trustChoices(menu.options),
    };
  }
  // A menu that can simply be closed is one that the user opened.
  if (!menu?.options.some(({ highlighted }) => highlighted) || /\bEsc to close\b/i.test(hint)) return null;
  return terminalOnly('other', title, dedented(body));
}

/** Asked when a prompt names such files with `@`. No tool is called, so no hook tells of it. */
function outsideFiles(box: Rows): Dialog | null {
  const rows = dedented(box).split('\n');
  const menu = lastMenu(rows, OPTION);
  if (!menu) return null;
  const choices = permissionChoices(keyOf(menu.options, /^Yes$/), keyOf(menu.options, /^No$/));
  const detail = dedented(rows.slice(rows.indexOf(OUTSIDE_FILES) + 1, menu.top));
  return { kind: 'other', title: OUTSIDE_FILES, detail, choices, armed: true, holdsPrompt: true };
}

function inside(row: string): string {
  return row.slice('│ '.length).replace(/│$/, '').trimEnd();
}

/** Whether this is the hint of a form's page. In screen-reader mode there is none, and no key picks an option. */
function takesKeys(hint: string): boolean {
  return hint.startsWith('Enter to ');
}

function question(body: Rows, menu: Menu | null, hint: string): Dialog {
  const isOneChoice = !hint.includes('to switch') && !menu?.options.some(({ label }) => /^\[.\]/.test(label));
  const asked = body.slice(SEVERAL_PAGES.test(hint) ? tabRows(body) : 0);
  const end = asked.findIndex((row) => AFTER_QUESTION.test(row));
  const text = end < 0 ? asked : asked.slice(0, end);
  const cut = HIDDEN_LINES.test(asked[end] ?? '') ? ({ cut: 'end' } as const) : {};
  // The last option is the free-text field.
  const own = isOneChoice ? (menu?.options.slice(0, -1) ?? []) : [];
  return {
    ...questionDialog(text, own, takesKeys(hint)),
    title: 'Answer Questions',
    subject: { kind: 'question', rows: text, ...cut },
  };
}

/** How many rows the tabs of a form take, with the blank rows above them. None if they are out of view. */
function tabRows(body: Rows): number {
  const [first = []] = paragraphs(body);
  return first.some((row) => /^←|≡|→$/.test(row)) ? body.findIndex((row) => row !== '') + first.length : 0;
}

function permission(rows: Rows, { options }: Menu): Dialog {
  const asked = rows.findLastIndex((row) => REQUEST.test(row));
  const title = asked < 0 ? 'Allow this call?' : unwrapped(paragraphs(rows.slice(asked))[0] ?? []);
  const above = (asked < 0 ? rows : rows.slice(0, asked)).map((row, y) => (y === 0 ? row.replace(POSITION, '') : row));
  const shown = above.filter((row) => !/^[╭╰]/.test(row)).map((row) => (row.startsWith('│') ? inside(row) : row));
  return {
    kind: 'permission',
    title,
    detail: dedented(shown),
    warnings: [...warningsIn(above), ...widenings(title)],
    choices: requestChoices(title, rows, options),
    armed: true,
    subject: subjectOf(title, above),
  };
}

/** Gemini's own warnings, such as of a deceptive address. The command or the diff is framed, so it cannot pass for one. */
function warningsIn(above: Rows): string[] {
  return entries(above, (row) => /^\S/.test(row))
    .filter(([row]) => row?.startsWith('⚠'))
    .map((rows) => unwrapped(rows).replace(/^[⚠\s\p{Variation_Selector}]+/u, ''));
}

/** What a command asks to be let out of the sandbox for, which its dialog lists after the question. */
function widenings(title: string): string[] {
  const [, ...listed] = title.startsWith('To run [') ? title.split(' • ') : [];
  return listed.map((access) =>
    access.startsWith('Network:') ? reachesNetwork() : `This widens the sandbox: ${access}`,
  );
}

function subjectOf(title: string, above: Rows): Subject {
  const quoted = above.filter((row) => row.startsWith('│')).map(inside);
  if (title.startsWith('Apply this change?')) return editOf(above[0] ?? '', quoted);
  if (!title.startsWith('Allow execution of [Shell]?')) return { kind: 'tool', heading: title };
  const rows = quoted.filter((row) => !HIDDEN_LINES.test(row));
  const whole = rows.length === quoted.length && above.some((row) => row.startsWith('╭'));
  return whole ? { kind: 'command', rows } : { kind: 'command', rows, cut: 'start' };
}

function editOf(header: string, quoted: Rows): Subject {
  const [, written, edited] = /^\? \w+ +(?:Writing to (.+)|(.+?): )/.exec(header) ?? [];
  const path = written ?? edited;
  if (path && !/\.\.\.|…/.test(path)) return { kind: 'files', paths: [path] };
  // A line may wrap, so its first row is only its start.
  const lines = quoted.filter((row) => FILE_LINE.test(row)).map((row) => `${row.replace(FILE_LINE, '')}...`);
  return { kind: 'edit', pathStart: '', lines };
}
