/** opencode's dialogs, which take the composer's place in a box at the foot of the screen. */
import type { Cell } from '../../terminal/frame.ts';
import { permissionChoices, questionDialog, terminalOnly } from '../dialog.ts';
import type { Choice, Dialog, Subject } from '../reading.ts';
import { dedented, lastMenu, lastParagraph, paragraphs, type Rows, unwrapped, withoutTrailingBlanks } from '../rows.ts';
import { PLAN_OFFER } from './asks.ts';

export const REJECTION_RULE = 'opencode.rejection';
/** A question's last option, and the placeholder of the field that it opens. */
export const OWN_ANSWER = 'Type your own answer';

/** opencode 2 words the second one the other way round. */
const BUTTONS = /^ (Allow once) {3}(Allow always|Always allow) {3}(Reject)/;
/** A permission's box grows no taller, and cuts off what does not fit. */
const MAX_HEIGHT = 15;
const QUESTION_OPTION = /^(?<key>\d+)\. (?<label>.*)/;
/** The hint that lists a question's keys. What each key does follows it, or wraps to the row below. */
const QUESTION_HINT = /^(?:⇆|↑↓).* enter\b.* esc\b/;
/** Under `--mini`, this takes its place while the field for an answer is open. */
const FIELD_HINT = /^enter save\b/;
const LEFT = '\x1b[D';
/** A refusal ends the turn, so its reason can follow as a prompt. */
const REASON_FOLLOWS = { takes_message: true, messageGoesAsPrompt: true } as const;
const PLAN_CHOICES: readonly Choice[] = [
  {
    id: 'allow',
    label: 'Approve',
    grants: 'Switches to the build agent, which asks only where opencode’s settings say so',
    keys: '1',
  },
  { id: 'deny', label: 'Send back', keys: '2', ...REASON_FOLLOWS },
];

export interface Panel {
  /** The box's rows, inside its edge. */
  readonly rows: Rows;
  /** The cursor shows, so text is being edited. */
  readonly editing: boolean;
  /** Every denial opens the page for its reason. Otherwise only a sub-agent's does, which its dialog does not show. */
  readonly asksForReason?: true;
  cells(y: number): Cell[];
}

export function dialogIn(panel: Panel): Dialog | null {
  const [, title] = (panel.rows[0] === '' && /^△ (.+)/.exec(panel.rows[1] ?? '')) || [];
  if (title === undefined) return question(panel);
  if (title === 'Permission required') return permission(panel);
  return terminalOnly('other', title, unwrapped(paragraphs(panel.rows)[1] ?? []));
}

/** The page that asks for the reason of a denial. */
export function isRejection(dialog: Dialog | null): boolean {
  return dialog?.kind === 'other' && dialog.title === 'Reject permission';
}

function permission({ rows, editing, asksForReason, cells }: Panel): Dialog {
  const buttons = rows.findLastIndex((row) => BUTTONS.test(row));
  const [, ...heading] = paragraphs(rows)[0] ?? [];
  const start = 2 + heading.length + 1;
  const body = withoutTrailingBlanks(rows.slice(start, buttons < 0 ? undefined : buttons));
  // The heading starts with an icon.
  const title = unwrapped(heading).replace(/^\S /, '');
  return {
    kind: 'permission',
    title: title || 'Permission required',
    detail: dedented(body),
    choices:
      buttons < 0
        ? []
        : choicesOf(rows[buttons] ?? '', cells(buttons), asksForReason ? { takes_message: true } : REASON_FOLLOWS),
    armed: !editing,
    subject: subjectOf(title, body, rows.length >= MAX_HEIGHT),
  };
}

function subjectOf(title: string, body: Rows, full: boolean): Subject {
  if (title.startsWith('Edit ')) return { kind: 'files', paths: [title.slice('Edit '.length)] };
  if (title !== 'Shell command') return { kind: 'tool', heading: title };
  const rows = body.map((row, y) => (y === 0 ? row.replace(/^\$ ?/, '') : row));
  return full ? { kind: 'command', rows, cut: 'end' } : { kind: 'command', rows };
}

/**
 * No key picks a button outright, so Allow is reached by arrows from the highlighted one: the button of the odd colour.
 */
function choicesOf(buttons: string, cells: Cell[], reason: Partial<Choice>): Choice[] {
  const row = cells.map(({ text }) => text).join('');
  const [, ...labels] = BUTTONS.exec(buttons) ?? [];
  const colors = labels.map((label) => cells[row.indexOf(label)]?.color);
  const odd = colors.flatMap((color, index) => (colors.indexOf(color) === colors.lastIndexOf(color) ? index : []));
  const [highlighted] = odd.length === 1 ? odd : [];
  const allow = highlighted === undefined ? undefined : `${LEFT.repeat(highlighted)}\r`;
  // Denying a sub-agent's request opens a page that asks for a reason, where Enter goes on without one.
  const confirm = { rule: REJECTION_RULE, keys: '\r' };
  return permissionChoices(allow, '\x1b').map((choice) =>
    choice.id === 'deny' ? { ...choice, ...reason, confirm } : choice,
  );
}

function question({ rows, editing }: Panel): Dialog | null {
  const hint = lastParagraph(rows)[0] ?? '';
  const isField = editing && FIELD_HINT.test(hint);
  if (!QUESTION_HINT.test(hint) && !isField) return null;
  const menu = lastMenu(rows, QUESTION_OPTION);
  // Several questions, or several answers to one, come with a row of tabs.
  const tabbed = isField ? / {2}Confirm$/.test(paragraphs(rows)[0]?.at(-1) ?? '') : hint.startsWith('⇆');
  const parts = paragraphs(menu ? rows.slice(0, menu.top) : rows).slice(tabbed ? 1 : 0, menu ? undefined : -1);
  const detail = unwrapped(parts.flat());
  if (PLAN_OFFER.test(detail)) {
    const isYesOrNo = !tabbed && menu?.options.map(({ key, label }) => key + label).join() === '1Yes,2No';
    return { ...terminalOnly('plan', 'Review the plan', detail), choices: isYesOrNo ? PLAN_CHOICES : [] };
  }
  const options = menu?.options.filter(({ label }) => !label.startsWith(OWN_ANSWER)) ?? [];
  const asked = tabbed ? [detail.replace(/ \(select all that apply\)$/, '')] : parts.flat();
  return { ...questionDialog(asked, tabbed ? [] : options, !editing, rows[0] === '' ? undefined : 'start'), detail };
}
