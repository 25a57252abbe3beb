/** Qwen Code's dialogs. A tool's is drawn in the conversation, under its call's row. The others are boxes below it. */
import { ALL_EDITS } from '../asks.ts';
import { keyOf, permissionChoices, questionDialog, terminalOnly } from '../dialog.ts';
import { type Choice, type Dialog, type Subject, squash } from '../reading.ts';
import { dedented, indentOf, lastMenu, type Option, paragraphs, type Rows, unwrapped } from '../rows.ts';

/** A sub-agent's dialog is indented further, and has no blank rows. */
const OPTION = /^ {3}(?<pointer>[›❯ ]) (?:\[[ ✓]\] )?(?<key>\d+)\. (?<label>.*)/;
const SUBAGENT_OPTION = /^ {5}(?<pointer>[› ]) (?<key>\d+)\. (?<label>.*)/;
const BOXED_OPTION = /^(?<pointer>[›● ]) (?<key>\d+)\. (?<label>.*)/;
/** The row of the call that asks. It may wrap, and its first row ends in an arrow. */
const CALL = /^ {2}\S /;
const ARROW = / +←$/;
/** What the call's row has after a command: its description, in brackets. */
const DESCRIPTION = /\s\((?:[^()]|\([^()]*\))*\)$/;
/** Qwen wraps a dialog's command this many columns wider than it draws it, so a full row loses its end. */
const CLIPPED_COLUMNS = 4;
const SCROLL_BAR = / *[█│]$/;
const HIDDEN_LINES = /^\.\.\. last \d+ lines? hidden/;
/** A plan's first option goes back to the mode that it names, which may be YOLO. Only that name is never translated. */
const RESTORES_MODE = /Yes, restore previous|\((?:default|auto-edit|auto|yolo)\)$/;
const AUTO_EDIT = 'Switches to auto-edit mode: edits go unasked';
/** The boxes that Qwen opens by itself. Any other is a picker that the user has opened. */
const OWN_MENUS = /loop was detected|Welcome back|Do you want to (?:proceed|connect|continue)|MCP server/i;

export interface Page {
  /** The rows between the call's row and the options. */
  readonly above: Rows;
  /** The call's rows, a line each, without the arrow. Null if they have scrolled out of view. */
  readonly call: string | null;
  readonly options: readonly Option[];
  /** The rows from the first option on. */
  readonly list: Rows;
}

export function withoutScrollBar(rows: Rows): Rows {
  return rows.map((row) => row.replace(SCROLL_BAR, ''));
}

/** `rows` are the conversation of a screen that says that a tool waits. */
export function pageIn(rows: Rows): Page | null {
  const pointer = rows.findLastIndex((row) => /^(?: {3}[›❯]| {5}›) (?:\[[ ✓]\] )?\d+\. /.test(row));
  const next = rows.findIndex((row, y) => y > pointer && CALL.test(row));
  const own = next < 0 ? rows : rows.slice(0, next);
  const isSubagents = indentOf(rows[pointer] ?? '') === 5;
  const menu = pointer < 0 ? null : lastMenu(own, isSubagents ? SUBAGENT_OPTION : OPTION);
  if (!menu?.options.some(({ highlighted }) => highlighted)) return null;
  const start = own.findLastIndex((row, y) => y < menu.top && CALL.test(row));
  const end =
    start < 0 ? 0 : own.findIndex((row, y) => y > start && (row === '' || (isSubagents && indentOf(row) > 4)));
  const above = own.slice(end, menu.top);
  return {
    above: isSubagents ? above.filter((row) => indentOf(row) > 5 || row === above.at(-1)) : above,
    call:
      start < 0
        ? null
        : own
            .slice(start, end)
            .map((row) => row.replace(ARROW, '').trim())
            .join('\n'),
    options: menu.options,
    list: own.slice(menu.top),
  };
}

/** Null while the dialog is out of view, or still to be drawn. */
export function toolDialog(rows: Rows): Dialog | null {
  const page = pageIn(rows);
  if (!page) return null;
  return page.list.some((row) => row.startsWith('   ❯')) ? questionOn(page) : requestOn(page);
}

/** The last option is a field for the user's own answer, where a digit would be text. */
function questionOn({ above, call, options, list }: Page): Dialog {
  const parts = paragraphs(above);
  const isForm = list.some((row) => row.includes('←/→')) || list.some((row) => /^ {3}[❯ ] \[[ ✓]\]/.test(row));
  const offered = isForm ? [] : options.slice(0, -1);
  // The first paragraph is the question's header, or the form's tabs.
  const question = (call === null ? parts.slice(-1) : parts.slice(1)).flat();
  return questionDialog(question, offered, !options.at(-1)?.highlighted || isForm, call === null ? 'start' : undefined);
}

function requestOn({ above, call, options, list }: Page): Dialog {
  const asked = above.findLastIndex((row) => row !== '');
  const [title, body] = [above[asked]?.trim() ?? '', above.slice(0, Math.max(asked, 0))];
  const detail = body.some(Boolean) ? dedented(body) : '';
  if (/^\? ExitPlanMode\b/.test(call ?? '') || list.some((row) => RESTORES_MODE.test(row))) {
    return { kind: 'plan', title: 'Review the plan', detail, choices: planChoices(options), armed: true };
  }
  // In every language, the first option allows once and the last refuses. The list may be cut short, so Esc refuses.
  const [allow, deny] = permissionChoices(options[0]?.key === '1' ? '1' : undefined, '\x1b');
  const choices = allow && deny ? [allow, ...widerChoices(title, options), deny] : [];
  return { kind: 'permission', title, detail, choices, armed: true, subject: subjectOf(title, call, body) };
}

function subjectOf(title: string, call: string | null, body: Rows): Subject | undefined {
  const own = call === null ? withoutEndOfCall(body) : body;
  const detail = own.some(Boolean) ? dedented(own) : '';
  const [, server, tool] = /^MCP Server: (.+)\nTool: (.+)$/.exec(detail) ?? [];
  if (tool) return { kind: 'tool', heading: `${server} ${tool}` };
  const [, name = '', rest = ''] = /^\? (\S+)\s(.*)$/s.exec(call ?? '') ?? [];
  if (name === 'WriteFile') return { kind: 'files', paths: [rest.replace(/^Writing\sto\s/, '')] };
  if (name === 'Edit') return { kind: 'files', paths: [rest.replace(/^Create\s/, '').replace(/:\s.*/s, '')] };
  // The row names a tool as `WebFetch` where its hooks say `web_fetch`.
  if (name && name !== 'Shell') return { kind: 'tool', heading: name.replace(/\B[A-Z]/g, '_$&').toLowerCase() };
  if (title.startsWith('Apply this change')) return undefined;
  const rows = detail.split(/\n+⚠/)[0]?.split('\n') ?? [];
  if (HIDDEN_LINES.test(rows.at(-1) ?? '')) return { kind: 'command', rows: rows.slice(0, -1), cut: 'end' };
  return call === null ? { kind: 'command', rows, cut: 'start' } : { kind: 'command', rows: unclipped(rows, rest) };
}

/** A call's later rows stay in view when its first has scrolled away. They are indented by one less than a command. */
function withoutEndOfCall(body: Rows): Rows {
  const gap = body.indexOf('');
  return gap > 0 && body.slice(0, gap).some((row) => indentOf(row) === 4) ? body.slice(gap) : body;
}

/** The command as its call's row has it, if that is the dialog's `rows` with their lost ends. Otherwise those rows. */
function unclipped(rows: Rows, called: string): Rows {
  const drawn = rows.map(squash);
  if (squash(called) === drawn.join('')) return rows;
  const command = called.replace(DESCRIPTION, '');
  const letters = squash(command);
  if (letters === drawn.join('')) return rows;
  // Each place in the command where the next row could begin.
  let places = [0];
  for (const row of drawn) {
    const ends = places.filter((at) => letters.startsWith(row, at)).map((at) => at + row.length);
    places = [...new Set(ends.flatMap((end) => Array.from({ length: CLIPPED_COLUMNS + 1 }, (_, lost) => end + lost)))];
  }
  return places.includes(letters.length) ? command.split('\n') : rows;
}

function widerChoices(title: string, options: readonly Option[]): Choice[] {
  const edits = title.startsWith('Apply this change') && keyOf(options, /^Yes, allow always$/);
  if (edits) return [{ ...ALL_EDITS, grants: AUTO_EDIT, keys: edits }];
  // The option's own words say what it covers, so it is offered only while they are in view whole.
  const rule = options.find(({ label }) => /^Always allow .+ in this project$/.test(label));
  const grants = `${rule?.label}. Qwen Code saves this in the project’s .qwen/settings.json`;
  return rule ? [{ id: 'allow_always', label: 'Always allow', grants, keys: rule.key }] : [];
}

function planChoices(options: readonly Option[]): Choice[] {
  const [manual, edits] = [keyOf(options, /^Yes, and manually/), keyOf(options, /^Yes, and auto-accept/)];
  if (!manual) return [];
  return [
    {
      id: 'allow',
      label: 'Approve',
      grants: 'Leaves Plan mode and starts. Edits and commands still ask',
      keys: manual,
    },
    ...(edits ? [{ id: 'allow_edits', label: 'Approve, and allow edits', grants: AUTO_EDIT, keys: edits }] : []),
    { id: 'deny', label: 'Keep planning', takes_message: true, messageGoesAsPrompt: true, keys: '\x1b' },
  ];
}

/** `box` is the rows of the box at the foot of the screen. Null for a picker. */
export function boxedDialog(box: Rows): Dialog | null {
  const rows = box.flatMap((row) => /^ *│ ?(.*?) *│?$/.exec(row)?.[1] ?? []);
  const menu = lastMenu(rows, BOXED_OPTION);
  if (!menu) return null;
  const [title = '', ...rest] = rows.slice(0, menu.top).filter(Boolean);
  const [trust, distrust] = [keyOf(menu.options, /^Trust folder/), keyOf(menu.options, /^Don't trust/)];
  if (!trust || !distrust)
    return OWN_MENUS.test(unwrapped(rows)) ? terminalOnly('other', title, unwrapped(rest)) : null;
  const grants =
    'The settings, hooks and MCP servers of this folder may run. Qwen Code saves this in its trustedFolders.json';
  const choices = [
    { id: 'allow', label: 'Trust', grants, keys: trust },
    { id: 'deny', label: 'Don’t trust', keys: distrust },
  ];
  return { kind: 'trust', title: 'Trust this folder?', detail: unwrapped(rest), choices, armed: true };
}
