/** Claude Code's dialogs. Each opens with a rule from column 0, where nothing that it quotes can start. */
import { keyOf, permissionChoices, questionChoices, terminalOnly } from '../dialog.ts';
import type { Dialog, Subject } from '../reading.ts';
import { dedented, entries, lastMenu, lastParagraph, paragraphs, type Rows, unwrapped } from '../rows.ts';

const EDGE = /^[─▔]{8}/;
/** Sets a command or a diff apart, inside a permission. */
const DIVIDER = /^╌{8}/;
const PERMISSION_OPTION = /^ (?<pointer>[❯ ]) (?<key>\d)\. (?<label>.*)/;
const QUESTION_OPTION = /^ {2}(?<pointer>[❯ ]) (?<key>\d+)\. ?(?<label>.*)/;
const PLAN_OPTION = /^ {3}(?<pointer>[❯ ]) (?<key>\d)\. (?<label>.*)/;
const LIVE_HINT = /\besc to \w/i;
const PARKED_HINT = /^(?:Send or clear your message|You can answer in a moment)/;
/** Tab turns the highlighted option into a text field. */
const AMENDING = /^(?:Yes|No), and tell Claude/;
/** Tools whose dialog is headed by something other than their name. */
const TOOL_BY_HEADING = new Map([
  ['Fetch', 'WebFetch'],
  ['Web Search', 'WebSearch'],
]);

interface Panel {
  /** The rows between the opening rule, or the top of the screen, and the hint. */
  readonly rows: Rows;
  readonly hint: string;
  /** The opening rule is in view. */
  readonly whole: boolean;
}

export interface DrawnDialog {
  /** The first row that is no longer conversation. */
  readonly top: number;
  readonly dialog: Dialog;
}

/** The dialog that has taken the composer's place. */
export function liveDialog(screen: Rows): DrawnDialog | null {
  return dialogEndingIn(LIVE_HINT, screen);
}

/** The dialog that waits above the composer, deaf to keys, until a moment after the draft has gone. */
export function parkedDialog(aboveComposer: Rows): DrawnDialog | null {
  const drawn = dialogEndingIn(PARKED_HINT, aboveComposer);
  return drawn && { ...drawn, dialog: { ...drawn.dialog, armed: false } };
}

function dialogEndingIn(hintPattern: RegExp, rows: Rows): DrawnDialog | null {
  const last = lastParagraph(rows);
  // In a dialog taller than the screen, a scroll mark takes the blank row above the hint.
  const hintRows = last.slice(last.findLastIndex((row) => /^ [↑↓] \d+ more/.test(row)) + 1);
  const hint = unwrapped(hintRows);
  if (!hintPattern.test(hint)) return null;
  const end = rows.findLastIndex((row) => row !== '') + 1 - hintRows.length;
  const edge = rows.findLastIndex((row) => EDGE.test(row));
  const panel = { rows: rows.slice(edge + 1, end), hint, whole: edge >= 0 };
  if (panel.rows.some((row) => /^[^ ╌]/.test(row))) return null;
  const dialog = trust(panel) ?? plan(panel) ?? question(panel) ?? permission(panel);
  return dialog && { top: Math.max(edge, 0), dialog };
}

function trust({ rows }: Panel): Dialog | null {
  const [title = [], folder = []] = paragraphs(rows);
  if (!/^ (?:Trust|Do you trust)\b/.test(title[0] ?? '') || !rows.some((row) => row.startsWith(' ❯ '))) return null;
  return terminalOnly('trust', unwrapped(title), dedented(folder));
}

function plan({ rows }: Panel): Dialog | null {
  const rule = rows.findLastIndex((row) => /^ {2}─{8}/.test(row));
  const menu = rule < 0 ? null : lastMenu(rows.slice(rule), PLAN_OPTION);
  if (!menu?.options[0]?.label.startsWith('Yes')) return null;
  const body = rows.slice(0, rule).filter((row) => !/^ {2}╌{8}|^ {3}Ready to code\?/.test(row));
  const armed = menu.options.slice(0, -1).some((option) => option.highlighted);
  return { ...terminalOnly('plan', 'Ready to code?', dedented(body)), armed };
}

function question({ rows, hint, whole }: Panel): Dialog | null {
  const menu = lastMenu(rows, QUESTION_OPTION);
  const headed = /^ {2}Ask\b/.test(rows[0] ?? '');
  if (!headed && (whole || !menu?.options.at(-1)?.label.includes('Type something'))) return null;
  const [header = [], ...rest] = headed ? paragraphs(rows.slice(0, menu?.top)) : [[], rows.slice(0, menu?.top)];
  const text = rest.flat();
  // The last option is the free-text field, whatever has been typed over its label.
  const own = menu?.options.slice(0, -1) ?? [];
  const isForm =
    /\b(?:tab|space)\b|←/.test(hint) ||
    /\d ?(?:\/|of) ?\d|[☐☒✔]/.test(unwrapped(header)) ||
    own.some(({ label }) => /^\[.\]|^[☐☒◯◉]/.test(label));
  return {
    kind: 'question',
    title: unwrapped(header).replace(/^Ask · /, '') || 'Question',
    detail: unwrapped(text),
    choices: isForm || !headed ? [] : questionChoices(own),
    armed: own.some((option) => option.highlighted),
    subject: { kind: 'question', rows: text, ...(headed ? {} : { cut: 'start' }) },
  };
}

function permission({ rows, whole }: Panel): Dialog | null {
  const menu = lastMenu(rows, PERMISSION_OPTION);
  if (!menu) return null;
  const above = rows.slice(0, menu.top);
  const asking = above.findLastIndex((row) => /^ Do you want\b/.test(row));
  const title = (whole ? above[0] : above[asking])?.trim() ?? '';
  if (asking < 0 || !menu.options[0]?.label.startsWith('Yes')) {
    return whole ? terminalOnly('other', title, dedented(above.slice(1))) : null;
  }
  const body = above.slice(0, asking);
  const highlighted = menu.options.find((option) => option.highlighted);
  return {
    kind: 'permission',
    title,
    detail: dedented(body.slice(whole ? 1 : 0).filter((row) => !DIVIDER.test(row))),
    choices: permissionChoices(keyOf(menu.options, /^Yes$/), keyOf(menu.options, /^No(?:$|, and tell)/)),
    armed: highlighted !== undefined && !AMENDING.test(highlighted.label) && isUnedited(menu.options),
    subject: subjectOf(body, unwrapped(above.slice(asking)), whole),
  };
}

/** Text typed into an amended option replaces the rest of its label. */
function isUnedited(options: readonly { readonly label: string }[]): boolean {
  return options[0]?.label === 'Yes' && options.at(-1)?.label.startsWith('No,') === false;
}

function subjectOf(body: Rows, asks: string, whole: boolean): Subject {
  const sections = entries(body, (row) => DIVIDER.test(row));
  const [head = []] = sections;
  const heading = whole ? (head[0]?.trim().split(' · ')[0] ?? '') : '';
  if (/^(?:Create|Edit|Overwrite|Write) (?:file|notebook)/.test(heading)) {
    return { kind: 'path', rows: head.slice(head.findIndex((row, y) => y > 0 && /^ \S+$/.test(row))) };
  }
  const [, file] = /^Do you want to (?:create|overwrite|make this edit to) (.+)\?$/.exec(asks) ?? [];
  if (file) return { kind: 'path', rows: [file] };
  if (whole && !/^\w+ command\b/.test(heading)) {
    const call = body.slice(1).find((row) => row !== '' && !DIVIDER.test(row)) ?? '';
    const name = heading === 'Tool use' ? call.split('(')[0] : TOOL_BY_HEADING.get(heading);
    return { kind: 'tool', rows: [name ?? heading] };
  }
  const boxed = sections.at(-2) ?? [];
  const opened = DIVIDER.test(boxed[0] ?? '');
  const rows = boxed.slice(opened ? 1 : 0).map((row) => row.replace(/^ │/, ''));
  return { kind: 'command', rows, ...(opened ? {} : { cut: 'start' }) };
}
