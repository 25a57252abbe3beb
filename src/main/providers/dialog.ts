/** What all agents' dialogs have in common: the choices that may be made for the user, and whose request one shows. */
import { type DecisionKind, PERMISSION_OPTIONS } from '../../shared/decisions.ts';
import type { Ask } from './hook-event.ts';
import { type Choice, type Dialog, squash } from './reading.ts';
import { type Option, type Rows, unwrapped } from './rows.ts';

/** More than a screen shows of a text. A request is matched at every frame, so only this much of each end is read. */
const MOST_DRAWN = 32_000;

export interface DrawnDialog {
  /** The first row that is no longer conversation. */
  readonly top: number;
  readonly dialog: Dialog;
}

/** Allow and Deny, given the key that picks each. Neither is offered unless both keys are known. */
export function permissionChoices(allow: string | undefined, deny: string | undefined): Choice[] {
  if (allow === undefined || deny === undefined) return [];
  return PERMISSION_OPTIONS.map((option) => ({ ...option, keys: option.id === 'allow' ? allow : deny }));
}

export function keyOf(options: readonly Option[], label: RegExp): string | undefined {
  return options.find((option) => label.test(option.label))?.key;
}

/** The question that is drawn in `rows`. `options` are those that may be picked for the user. */
export function questionDialog(rows: Rows, options: readonly Option[], armed: boolean, cut?: 'start'): Dialog {
  // None is offered unless the list is in view from its start, and one key picks each option.
  const pickable = options[0]?.key === '1' && options.every(({ key }) => key.length === 1);
  const choices = pickable ? options.map(({ key, label }) => ({ id: key, label, keys: key })) : [];
  const subject = { kind: 'question', rows, ...(cut && { cut }) } as const;
  return { kind: 'question', title: 'Question', detail: unwrapped(rows), choices, armed, subject };
}

/** A dialog that only the user can answer, in the terminal. */
export function terminalOnly(kind: DecisionKind, title: string, detail: string): Dialog {
  return { kind, title, detail, choices: [], armed: true };
}

/** Whether this dialog is the one for that request. In doubt, it is not. */
export function shows({ kind, subject }: Dialog, ask: Ask): boolean {
  if (kind !== ask.kind) return false;
  if (kind === 'plan') return true;
  if (!subject) return false;
  switch (subject.kind) {
    case 'command':
    case 'question':
      return isWrappedText(subject.rows, ask.subject, subject.cut);
    case 'files':
      return ask.format !== 'command' && subject.paths.some((path) => isSameFile(squash(path), squash(ask.subject)));
    case 'edit':
      return ask.format === 'diff' && mayStart(ask.subject, subject.pathStart) && diffHas(ask.detail, subject.lines);
    case 'tool':
      return ask.format !== 'command' && namesTool(subject.heading, ask.subject);
  }
}

/** Whether the rows are `text`, wrapped. A space must match within a row, but may have been lost between two rows. */
function isWrappedText(rows: readonly string[], text: string, cut?: 'start' | 'end'): boolean {
  const plain = (part: string): string => {
    const letters = [...part.split(/\s+/).map(squash).filter(Boolean).join(' ')];
    return (cut === 'start' ? letters.reverse() : letters).join('');
  };
  if (cut === undefined && text.length > MOST_DRAWN) return false;
  const whole = plain(cut === 'start' ? text.slice(-MOST_DRAWN) : text.slice(0, MOST_DRAWN));
  let at = 0;
  for (const row of (cut === 'start' ? rows.toReversed() : rows).map(plain)) {
    if (whole[at] === ' ') at++;
    if (!whole.startsWith(row, at)) return false;
    at += row.length;
  }
  return at > 0 && (cut !== undefined || at === whole.length);
}

/** Either path may be relative, to a folder that is not known here. */
function isSameFile(drawn: string, asked: string): boolean {
  const tail = (path: string): string => path.replace(/^(?:(?:\.{1,2}|~)\/)+/, '');
  const leadsTo = (path: string, end: string): boolean => !end.startsWith('/') && path.endsWith(`/${end}`);
  const [a, b] = [tail(drawn), tail(asked)];
  return a !== '' && (a === b || leadsTo(a, b) || leadsTo(b, a));
}

/** Whether `path` may begin with the drawn `start`, which is absolute and so cannot rule out a relative path. */
function mayStart(path: string, start: string): boolean {
  return !/^(?:\/|\w:)/.test(path) || path.startsWith(start);
}

/** Whether the diff has these lines, in this order. A line that ends in `...` was cut short. */
function diffHas(diff: string, lines: readonly string[]): boolean {
  const wanted = lines.map(squash).filter((line) => line !== '');
  let found = 0;
  const ends = diff.length > 2 * MOST_DRAWN ? `${diff.slice(0, MOST_DRAWN)}\n${diff.slice(-MOST_DRAWN)}` : diff;
  for (const row of ends.split('\n')) {
    const [line, text] = [wanted[found], squash(row.slice(1))];
    if (line === text || (line?.endsWith('...') && text.startsWith(line.slice(0, -'...'.length)))) found++;
  }
  return found > 0 && found === wanted.length;
}

/** An MCP tool, `mcp__server__tool`, is drawn as its server and its own name. */
function namesTool(heading: string, tool: string): boolean {
  const wordsOf = (name: string): string[] => name.replace(/\bmcp__/g, '').split(/__|[^\w-]+/);
  const drawn = new Set(wordsOf(heading));
  return tool !== '' && wordsOf(tool).every((word) => drawn.has(word));
}
