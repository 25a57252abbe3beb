/** Copilot's dialogs, which take the composer's place: a box with numbered options, or a form between two rules. */
import { type DrawnDialog, keyOf, permissionChoices, terminalOnly } from '../dialog.ts';
import { type Choice, type Dialog, type Subject, squash } from '../reading.ts';
import { entries, lastMenu, lastParagraph, type Option, paragraphs, type Rows, unwrapped } from '../rows.ts';

/** An option that wraps loses a column of its indent, and a field that wraps can lose the space after its number. */
const OPTION = /^(?<pointer>❯ ?| {1,2})(?<key>\d)\.(?: |(?<=❯\d\.))(?<label>.*)/;
const RULE = /^─{8,}$/;
/** The options that are text fields. Each begins with these words while it is empty. */
const PLACEHOLDERS = ['No, and tell Copilot what', 'Suggest changes'];
/** The hint beside a field that has the highlight. The two wrap apart, so its words stand among the field's. */
const FIELD_HINT = /\(Esc\b|\bto\b|\bstop\)/g;
export const FORM_HEADING = /^ \S.* needs information\.$/;

interface Box {
  readonly top: number;
  /** Null if the top of the box is out of view. */
  readonly title: string | null;
  readonly body: Rows;
  /** Each with its whole label. */
  readonly options: readonly Option[];
}

export function dialogIn(lines: Rows): DrawnDialog | null {
  const box = boxIn(lines);
  return box ? { top: box.top, dialog: boxDialog(box) } : formIn(lines);
}

export function boxIn(screen: Rows): Box | null {
  const lines = downTo(screen, /^╰─+╯$/);
  const top = lines.slice(0, -1).findLastIndex((row) => !row.startsWith('│'));
  const rows = lines.slice(top + 1, -1).map(withoutBorders);
  const menu = lastMenu(rows, OPTION);
  if (!menu?.options.some(({ highlighted }) => highlighted)) return null;
  // An option that fills its last row is followed by a blank one.
  const list = paragraphs(rows.slice(menu.top))
    .filter(([first = '']) => OPTION.test(first))
    .flat();
  const labels = entries(list, (row) => OPTION.test(row)).map((option) => unwrapped(option).replace(/^\D*\d\. ?/, ''));
  const above = rows.slice(0, menu.top);
  const rule = lines[top]?.startsWith('╭') ? above.findIndex((row) => RULE.test(row)) : -1;
  return {
    top: Math.max(top, 0),
    title: rule < 0 ? null : unwrapped(above.slice(0, rule)),
    body: above.slice(rule + 1),
    options: menu.options.map((option, index) => ({ ...option, label: labels[index] ?? option.label })),
  };
}

export function isEmptyField(label: string): boolean {
  const drawn = squash(label.replace(FIELD_HINT, ''));
  return PLACEHOLDERS.some((words) => drawn.startsWith(squash(words)));
}

/** The rows down to a dialog's lower edge. The user's own status line may stand below that. */
function downTo(screen: Rows, edge: RegExp): Rows {
  return screen.slice(0, screen.findLastIndex((row) => edge.test(row)) + 1);
}

function withoutBorders(row: string): string {
  return row.replace(/^│ ?|│$/g, '').trimEnd();
}

function boxDialog({ title, body, options }: Box): Dialog {
  const asked = lastParagraph(body);
  const question = unwrapped(asked);
  const quoted = body.filter((row) => row.startsWith('│')).map(withoutBorders);
  const words = body.filter((row) => !/^[╭╰]─/.test(row)).map(withoutBorders);
  const detail = words.join('\n').trim();
  const last = options.at(-1);
  const [yes, no] = [keyOf(options, /^Yes$/), keyOf(options, /^No \(Esc\)$/)];
  // While the highlight is in a text field, a digit is typed there.
  const endsInField = no === undefined && last !== undefined;
  const armed = !(endsInField && last.highlighted);
  const takingMessage = (choice: Choice): Choice =>
    choice.id === 'deny' && endsInField ? { ...choice, takes_message: true } : choice;

  if (/^Do you trust the files/.test(question)) {
    const choices = permissionChoices(yes, no).map((choice) =>
      choice.id === 'allow'
        ? { ...choice, label: 'Trust', grants: 'This folder, for this session' }
        : { ...choice, label: 'Quit' },
    );
    return { kind: 'trust', title: 'Trust this folder?', detail: quoted.join(''), choices, armed: true };
  }
  const accept = keyOf(options, /^Accept plan and continue in Interactive\b/);
  if (options.some(({ label }) => label.startsWith('Accept plan'))) {
    const choices = permissionChoices(accept, last?.key).map((choice) =>
      choice.id === 'allow'
        ? { ...choice, label: 'Approve', grants: 'Carries out the plan, asking as usual' }
        : { ...choice, label: 'Keep planning' },
    );
    return { kind: 'plan', title: 'Review the plan', detail, choices: choices.map(takingMessage), armed };
  }
  if (!/^Do you want to /.test(question) || yes === undefined) return terminalOnly('other', title ?? question, detail);

  const refuses = last && (isEmptyField(last.label) || last.label.endsWith('(Esc to stop)'));
  const choices = permissionChoices(yes, no ?? (refuses ? last.key : undefined)).map(takingMessage);
  const dialog = { kind: 'permission', title: title ?? question, detail, choices, armed } as const;
  if (question === 'Do you want to run this command?') {
    const isWhole = body.some((row) => row.startsWith('╭'));
    const subject: Subject = { kind: 'command', rows: quoted, ...(!isWhole && { cut: 'start' }) };
    return { ...dialog, title: 'Run a command', detail: quoted.join('\n'), format: 'command', subject };
  }
  if (question === 'Do you want to use this tool?') {
    const heading = [title, ...options.slice(0, -1).map(({ label }) => label)].join(' ');
    return { ...dialog, subject: { kind: 'tool', heading } };
  }
  const [, path] = /^Do you want to (?:create|edit|update|delete) (.+)\?$/.exec(question) ?? [];
  return path ? { ...dialog, subject: { kind: 'files', paths: [path] } } : dialog;
}

function formIn(screen: Rows): DrawnDialog | null {
  const lines = downTo(screen, RULE);
  const hints = unwrapped(lastParagraph(lines.slice(0, -1)));
  if (!/\bctrl\+d decline\b/.test(hints)) return null;
  const top = lines.slice(0, -1).findLastIndex((row) => RULE.test(row));
  const [heading = '', ...rest] = lines.slice(top + 1, -1);
  const isWhole = top >= 0 && FORM_HEADING.test(heading);
  const [rows = []] = isWhole ? paragraphs(rest) : [];
  const dialog = terminalOnly('question', 'Question', unwrapped(rows));
  return { top: Math.max(top, 0), dialog: { ...dialog, subject: { kind: 'question', rows, cut: 'end' } } };
}
