/** The dialogs that extensions open in the composer's place, and pi's own question about trusting a folder. */
import { permissionChoices, terminalOnly } from '../dialog.ts';
import type { Ask } from '../hook-event.ts';
import { type Dialog, squash } from '../reading.ts';
import { dedented, paragraphs, type Rows, unwrapped } from '../rows.ts';

/** The keys in these hints can be remapped, but not the words. */
const LIST_HINT = /^↑↓ navigate .*select .*cancel$/;
const FIELD_HINT = /^\S+ submit .*cancel\b/;
const OPTION = /^ (?:→ | {2})(\S.*)$/;
const COUNTDOWN = / \(\d+s\)$/;
const TRUST = 'Trust project folder?';

export function isYesOrNo(labels: readonly string[]): boolean {
  return labels.length === 2 && labels[0] === 'Yes' && labels[1] === 'No';
}

/** `rows` are those above the dialog's lower rule. Unless it `isWhole`, its top has scrolled out of view. */
export function dialogIn(rows: Rows, isWhole: boolean): Dialog | null {
  const parts = paragraphs(rows);
  const hint = unwrapped(parts.pop() ?? []);
  if (FIELD_HINT.test(hint)) {
    const title = unwrapped(parts[0] ?? []).replace(COUNTDOWN, '');
    return { ...terminalOnly('other', title, ''), subject: { kind: 'question', rows: [title] } };
  }
  const list = parts.pop() ?? [];
  if (!LIST_HINT.test(hint) || !list.some((row) => row.startsWith(' → '))) return null;

  const words = dedented(parts.flatMap((part) => [...part, ''])).replace(COUNTDOWN, '');
  const [title = '', ...rest] = words.split('\n');
  if (title === TRUST) return terminalOnly('trust', title, unwrapped(rest));
  // A label that wraps cannot be told from two, and a list that scrolls has more than it shows.
  const labels = list.map((row) => OPTION.exec(row)?.[1] ?? '');
  const isPlain = parts.length > 0 && labels.every((label) => label !== '' && !/^\(\d+\/\d+\)$/.test(label));
  // These three keys work whatever the user's keymap says, and the highlight stops at the top.
  const keysFor = (index: number): string => `${'k'.repeat(labels.length - 1)}${'j'.repeat(index)}\n`;
  const numbered = labels.map((label, index) => ({ id: String(index + 1), label, keys: keysFor(index) }));
  const isPermission = isYesOrNo(labels);
  return {
    kind: isPermission ? 'permission' : 'question',
    title,
    detail: words,
    choices: isPermission ? permissionChoices(keysFor(0), keysFor(1)) : isPlain ? numbered : [],
    armed: true,
    subject: { kind: 'question', rows: [words], ...(!isWhole && { cut: 'start' }) },
  };
}

/** The screen does not say whether a dialog is about a call, so only the extension's words are compared. */
export function shows({ subject }: Dialog, ask: Ask): boolean {
  if (subject?.kind !== 'question') return false;
  const [drawn, asked] = [squash(subject.rows.join('')), squash(ask.subject)];
  return drawn !== '' && (subject.cut ? asked.endsWith(drawn) : asked === drawn);
}
