/**
 * The practice agent's screen: the conversation, a spinner, its queue, then one box and a footer. It indents all that
 * it quotes, so whatever starts a row is its own.
 */
import type { Frame } from '../../terminal/frame.ts';
import { INTERRUPTED } from '../conversation.ts';
import type { Ask } from '../hook-event.ts';
import { COLLAPSED_PASTE, type Dialog, type Ending, type Reading, squash, UNRECOGNISED } from '../reading.ts';
import { FIELD_MARK, OPTIONS } from './answers.ts';

const BOX_TOP = /^╭─(?: (Permission|Question|Plan|Form|more) )?─*╮$/;
const SPINNER = /^[\u2800-\u28ff] /;
const QUEUE_ROW = /^↳ (.*?)…?$/;
const CHOICE = /^[❯ ] (\d)\. (.+)$/;
/** A request's reason or warning, which its hook gives whole. */
const NOTE = /^(?:Why:|!) /;
const PASTE_MARKER = /⟦pasted [^⟧]+⟧/g;
/** Stands for the rest of a request that is too tall for the pane. */
const CUT = '…';
/** The columns before a composer's text: the border, a space and the prompt sign. */
const GUTTER = '│ › '.length;

interface Box {
  readonly top: number;
  readonly label: string | undefined;
  readonly rows: string[];
}

export function read(frame: Frame): Reading {
  const box = findBox(frame);
  if (!box) return UNRECOGNISED;
  const above = frame.lines.slice(0, box.top);
  const conversation = above.filter((line) => !SPINNER.test(line) && !QUEUE_ROW.test(line));
  const queued = above.flatMap((line) => QUEUE_ROW.exec(line)?.slice(1) ?? []).map(markPastes);
  const seen: Reading = {
    ...UNRECOGNISED,
    queued,
    pendingInput: queued.length > 0 ? 'yes' : 'no',
    transcript: conversation.join('\n').trim(),
  };

  if (box.label && box.label !== 'more') {
    const dialog = dialogIn(box);
    return { ...seen, rule: `practice.${dialog.kind}`, activity: 'blocked', dialog };
  }
  const { cursor } = frame;
  if (!cursor.visible || cursor.y <= box.top || cursor.y > box.top + box.rows.length) return UNRECOGNISED;
  const activity = above.some((line) => SPINNER.test(line)) ? 'working' : 'idle';
  const isPlaceholder = frame.cells(box.top + 1)[GUTTER]?.dim;
  const text = isPlaceholder ? '' : markPastes(box.rows.map((row) => row.slice(2)).join('\n'));
  return {
    ...seen,
    rule: `practice.${activity}`,
    activity,
    composer: { text, clipped: box.label === 'more', route: 'agent' },
    ending: activity === 'idle' ? endingOf(conversation) : null,
  };
}

export function shows(dialog: Dialog, ask: Ask): boolean {
  if (dialog.kind !== ask.kind || squash(dialog.title) !== squash(ask.title)) return false;
  if (ask.questions) return ask.questions.some(({ text }) => squash(text) === squash(dialog.detail));
  const [shown, asked] = [squash(dialog.detail), squash(ask.subject)];
  return dialog.detail.endsWith(`\n${CUT}`) ? asked.startsWith(shown.slice(0, -squash(CUT).length)) : shown === asked;
}

/** The live box has nothing below it but the footer. */
function findBox({ lines }: Frame): Box | null {
  const bottom = lines.findLastIndex((line) => line !== '') - 1;
  if (!/^╰─+╯$/.test(lines[bottom] ?? '')) return null;
  const top = lines.slice(0, bottom).findLastIndex((line) => !line.startsWith('│'));
  const border = BOX_TOP.exec(lines[top] ?? '');
  if (!border) return null;
  return { top, label: border[1], rows: lines.slice(top + 1, bottom).map((line) => line.slice(2, -1).trimEnd()) };
}

function dialogIn({ label, rows: [title = '', ...rows] }: Box): Dialog {
  const choicesAt = rows.findLastIndex((row) => CHOICE.exec(row)?.[1] === '1');
  const choices = rows.slice(choicesAt).flatMap((row) => {
    const [, digit, text] = CHOICE.exec(row) ?? [];
    if (!digit || !text) return [];
    const option = label === 'Question' ? { id: digit, label: text } : OPTIONS.get(text);
    return option ? [{ ...option, keys: digit }] : [];
  });
  const detail = rows
    .slice(0, choicesAt)
    .filter((row) => !NOTE.test(row))
    .map((row) => row.replace(/^ {2}/, ''));
  const kind = label === 'Permission' ? 'permission' : label === 'Plan' ? 'plan' : 'question';
  const armed = !rows.at(-1)?.startsWith(FIELD_MARK);
  return { kind, title, detail: detail.join('\n').trim(), choices, armed };
}

function endingOf(conversation: string[]): Ending | null {
  const newest = conversation.findLast((line) => /^\S/.test(line)) ?? '';
  if (newest.startsWith('■ ')) return INTERRUPTED;
  if (newest.startsWith('✗ ')) return { result: 'known_failure', errorClass: 'server_error' };
  return null;
}

function markPastes(text: string): string {
  return text.replace(PASTE_MARKER, COLLAPSED_PASTE);
}
