/**
 * Claude Code's dialogs. Each opens with a horizontal line from column 0, where no text that Claude quotes can start.
 */
import type { DecisionOption } from '../../../shared/decisions.ts';
import type { Frame } from '../../terminal/frame.ts';
import {
  type DrawnDialog,
  keyOf,
  permissionChoices,
  questionDialog,
  shows as showsSubject,
  terminalOnly,
} from '../dialog.ts';
import type { Ask } from '../hook-event.ts';
import type { Choice, Dialog, Subject } from '../reading.ts';
import { dedented, entries, lastMenu, lastParagraph, type Option, paragraphs, type Rows, unwrapped } from '../rows.ts';
import { LEAVES_SANDBOX } from '../warnings.ts';
import { ALLOW_EDITS, commandsInWords, SAVED_IN_PROJECT, TRUST_LABELS } from './wording.ts';

const EDGE = /^[─▔]{8}/;
/** The dashed line that sets a command or a diff apart, inside a permission. */
const DIVIDER = /^╌{8}/;
const PERMISSION_OPTION = /^ (?<pointer>[❯ ]) (?<key>\d)\. (?<label>.*)/;
const QUESTION_OPTION = /^ {2}(?<pointer>[❯ ]) (?<key>\d+)\. ?(?<label>.*)/;
const PLAN_OPTION = /^ {3}(?<pointer>[❯ ]) (?<key>\d)\. (?<label>.*)/;
const LIVE_HINT = /\besc to \w/i;
export const PARKED_HINT = /^(?:Send or clear your message|You can answer in a moment)/;
export const FILE_REQUEST = /^Do you want to (?:create|overwrite|make this edit to) (.+)\?$/;
/** The bar that runs down the left of a command, a path or a question that takes several rows. */
const GUTTER = /^ {1,2}│/;
/** Tools whose dialog is headed by something other than their name. */
const TOOL_BY_HEADING = new Map([
  ['Fetch', 'WebFetch'],
  ['Web Search', 'WebSearch'],
]);

/** No one key picks either, so `keySteps` gives their keys. */
const TRUST_CHOICES: readonly Choice[] = [
  {
    id: 'allow',
    label: 'Trust',
    grants: 'This folder’s own settings, hooks and servers, from now on. Saved in Claude Code’s .claude.json',
    keys: '',
  },
  { id: 'deny', label: 'Exit', keys: '' },
];

interface Panel {
  /** The rows between the opening rule, or the top of the screen, and the hint. */
  readonly rows: Rows;
  readonly hint: string;
  /** The opening rule is in view. */
  readonly whole: boolean;
  /** The panel lies over the conversation, as it does when the user opens one with a slash command. */
  readonly modal: boolean;
}

/** The dialog that has taken the composer's place. The cursor rests on its pointer, unless a text field is open. */
export function liveDialog({ lines, cursor }: Frame): DrawnDialog | null {
  return dialogEndingIn(LIVE_HINT, lines, lines[cursor.y]?.[cursor.x] === '❯');
}

/** The dialog that waits above the composer, deaf to keys, until a moment after the draft has gone. */
export function parkedDialog(aboveComposer: Rows): DrawnDialog | null {
  return dialogEndingIn(PARKED_HINT, aboveComposer, false);
}

/** A form shows one question at a time, and last a page that lists the answers under their headers. */
export function shows(dialog: Dialog, ask: Ask): boolean {
  const { questions = [] } = ask;
  if (questions.length === 0 || dialog.subject?.kind !== 'question') return showsSubject(dialog, ask);
  const { rows } = dialog.subject;
  return (
    questions.some(({ text }) => showsSubject(dialog, { ...ask, subject: text })) ||
    questions.every(({ header }) => rows.some((row) => row.trimStart().startsWith(`${header}:`)))
  );
}

function dialogEndingIn(hintPattern: RegExp, rows: Rows, armed: boolean): DrawnDialog | null {
  const last = lastParagraph(rows);
  // In a dialog taller than the screen, a scroll mark takes the blank row above the hint.
  const hintRows = last.slice(last.findLastIndex((row) => /^ [↑↓] \d+ more/.test(row)) + 1);
  const hint = unwrapped(hintRows);
  if (!hintPattern.test(hint)) return null;
  const end = rows.findLastIndex((row) => row !== '') + 1 - hintRows.length;
  const edge = rows.findLastIndex((row) => EDGE.test(row));
  const panel = {
    rows: rows.slice(edge + 1, end),
    hint,
    whole: edge >= 0,
    modal: rows[edge]?.startsWith('▔') ?? false,
  };
  if (panel.rows.some((row) => /^[^ ╌]/.test(row))) return null;
  const dialog = trust(panel) ?? plan(panel) ?? question(panel) ?? permission(panel) ?? otherDialog(panel);
  return dialog && { top: Math.max(edge, 0), dialog: { ...dialog, armed } };
}

function trust({ rows }: Panel): Dialog | null {
  const [title = [], folder = [], ...rest] = paragraphs(rows);
  if (!/^ (?:Trust|Do you trust)\b/.test(title[0] ?? '') || !rows.some((row) => row.startsWith(' ❯ '))) return null;
  const labels = (rest.at(-1) ?? []).map((row) => row.slice(' ❯ '.length));
  const isKnown = labels.length === 2 && Object.values(TRUST_LABELS).every((label) => labels.includes(label));
  const notes = rest.slice(0, -1).map((note) => unwrapped(note).replace(/ ?Learn more(?:: \S+)?$/, ''));
  return {
    ...terminalOnly('trust', unwrapped(title), dedented(folder)),
    warnings: notes.filter(Boolean),
    choices: isKnown ? TRUST_CHOICES : [],
  };
}

function plan({ rows }: Panel): Dialog | null {
  const rule = rows.findLastIndex((row) => /^ {2}─{8}/.test(row));
  const menu = rule < 0 ? null : lastMenu(rows.slice(rule), PLAN_OPTION);
  if (!menu?.options[0]?.label.startsWith('Yes')) return null;
  const body = rows.slice(0, rule).filter((row) => !/^ {2}╌{8}|^ {3}Ready to code\?/.test(row));
  return terminalOnly('plan', 'Ready to code?', dedented(body));
}

function question({ rows: all, hint, whole }: Panel): Dialog | null {
  // In plan mode, a paragraph that names the plan's file comes first.
  const rows = all[0]?.startsWith('  Planning:') ? all.slice(all.indexOf('') + 1) : all;
  const menu = lastMenu(rows, QUESTION_OPTION);
  const headed = /^ {2}Ask\b/.test(rows[0] ?? '');
  if (!headed && (whole || !menu?.options.at(-1)?.label.includes('Type something'))) return null;
  const [header = [], ...rest] = headed ? paragraphs(rows.slice(0, menu?.top)) : [[], rows.slice(0, menu?.top)];
  const text = rest.flat().map((row) => row.replace(GUTTER, ''));
  // The last option is the free-text field, whatever has been typed over its label.
  const own = menu?.options.slice(0, -1) ?? [];
  // Only one question with one answer can be answered for the user. Several questions have tabs for a heading, and a
  // question with several answers has check boxes.
  const isSingle = header[0]?.startsWith('  Ask · ') && !/\btoggle\b/.test(hint) && !own[0]?.label.startsWith('[');
  return questionDialog(text, isSingle ? own : [], true, headed ? undefined : 'start');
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
  const body = above.slice(0, asking).map((row) => row.replace(GUTTER, '  '));
  return {
    kind: 'permission',
    title,
    detail: dedented(body.slice(whole ? 1 : 0).filter((row) => !DIVIDER.test(row))),
    warnings: / · unsandboxed\b/.test(title) ? [LEAVES_SANDBOX] : [],
    choices: permissionChoicesIn(rows.slice(menu.top), menu.options),
    armed: true,
    subject: subjectOf(body, unwrapped(above.slice(asking)), whole),
  };
}

/** `rows` are the menu's, where a label may wrap. Only a plain `No` has a field for a message. */
function permissionChoicesIn(rows: Rows, options: readonly Option[]): Choice[] {
  const [allow, deny] = allowOrDeny(options);
  if (!allow || !deny) return [];
  const wider = entries(rows, (row) => PERMISSION_OPTION.test(row)).flatMap(([first = '', ...rest]) => {
    const { key = '', label = '' } = PERMISSION_OPTION.exec(first)?.groups ?? {};
    const option = widerOption([label, ...rest].filter((row) => row !== ''));
    return option ? [{ ...option, keys: key }] : [];
  });
  return [allow, ...wider, keyOf(options, /^No$/) ? { ...deny, takes_message: true } : deny];
}

/** A `Yes` that grants more than this call, if its label is known and says the whole of what it grants. */
function widerOption(rows: Rows): DecisionOption | null {
  const label = unwrapped(rows);
  if (/^Yes, and switch to accept edits \([^()]*\) for this session(?: \(\S+\))?$/.test(label)) return ALLOW_EDITS;
  const [, pattern] = /^Yes, and don['’]t ask again for: ([^…]+)$/.exec(label) ?? [];
  // Where a pattern wraps, the screen does not say whether there is a space.
  if (!pattern || rows.length > 1) return null;
  return {
    id: 'allow_always',
    label: 'Always allow',
    grants: `${commandsInWords([pattern])}. ${SAVED_IN_PROJECT}`,
  };
}

/** The `Yes` that allows this one call, with or without the text field that Tab adds. Every other `Yes` grants more. */
export function allowOrDeny(options: readonly Option[]): Choice[] {
  return permissionChoices(keyOf(options, /^Yes(?:$|, and tell)/), keyOf(options, /^No(?:$|, and tell)/));
}

/** Whatever else Claude asks: about a usage limit, a switch of model, its default mode, or an MCP server's form. */
function otherDialog({ rows, whole, modal }: Panel): Dialog | null {
  const [title = '', ...rest] = rows.map((row) => row.replace(/^( *)❯/, '$1 '));
  // A picker or a page that the user has opened asks nothing.
  if (!whole || title === '' || (modal && !title.endsWith('?'))) return null;
  return terminalOnly('other', title.trim(), dedented(rest));
}

function subjectOf(body: Rows, asks: string, whole: boolean): Subject {
  const sections = entries(body, (row) => DIVIDER.test(row));
  const [[title = '', ...underTitle] = []] = whole ? sections : [];
  const [heading = ''] = title.trim().split(' · ');
  if (/^(?:Create|Edit|Overwrite|Write) (?:file|notebook)/.test(heading)) {
    return { kind: 'files', paths: [underTitle.join('')] };
  }
  const [, file] = FILE_REQUEST.exec(asks) ?? [];
  if (file) return { kind: 'files', paths: [file] };
  if (heading.startsWith('Use skill')) return { kind: 'tool', heading: 'Skill' };
  if (heading === 'Tool use') {
    const [call = ''] = unwrapped(body.slice(1).filter((row) => !DIVIDER.test(row))).split('(');
    // An MCP tool may be drawn under a title made from its name: `notes — Add Note Tool:`.
    const [, server, name] = /^(.+?) — (.+) Tool:/.exec(call) ?? [];
    return { kind: 'tool', heading: name ? `${server} ${name.toLowerCase().replaceAll(' ', '_')}` : call };
  }
  if (whole && !/^\w+ command\b/.test(heading))
    return { kind: 'tool', heading: TOOL_BY_HEADING.get(heading) ?? heading };
  const boxed = sections.at(-2) ?? [];
  if (DIVIDER.test(boxed[0] ?? '')) return { kind: 'command', rows: boxed.slice(1) };
  return { kind: 'command', rows: boxed, cut: 'start' };
}
