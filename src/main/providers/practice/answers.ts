/** What the practice agent's dialogs offer, and the keys for an answer that takes more than one. */
import type { DecisionOption } from '../../../shared/decisions.ts';
import { type Answer, type AnswerPart, type KeyStep, pasted } from '../answer.ts';
import type { Ask } from '../hook-event.ts';
import { type Dialog, squash } from '../reading.ts';

/** The labels as the agent draws them. It takes them from here. */
export const LABELS = {
  yes: 'Yes',
  no: 'No',
  session: 'Yes, for this session',
  approve: 'Approve',
  keepPlanning: 'Keep planning',
  why: 'No, and say why',
} as const;

export const OPTIONS: ReadonlyMap<string, DecisionOption> = new Map([
  [LABELS.yes, { id: 'allow', label: 'Allow', grants: 'This request only' }],
  [LABELS.no, { id: 'deny', label: 'Deny', takes_message: true }],
  [
    LABELS.session,
    { id: 'allow_session', label: 'Allow for this session', grants: 'This exact request, until the agent exits' },
  ],
  [LABELS.approve, { id: 'allow', label: 'Approve', grants: 'Work on this plan. Each edit still asks' }],
  [LABELS.keepPlanning, { id: 'deny', label: 'Send back', takes_message: true }],
]);

/** Starts the row of an open field. */
export const FIELD_MARK = '✎';
export const EMPTY_FIELD = `${FIELD_MARK} (type, then Enter)`;

type IsPage = (dialog: Dialog | null) => boolean;

export function keySteps(answer: Answer, dialog: Dialog, ask: Ask | null): KeyStep[] | undefined {
  if (answer.kind === 'option') {
    const isPage: IsPage = (shown) => shown?.title === dialog.title && shown.detail === dialog.detail;
    return answer.message === null ? undefined : fieldSteps(isPage, dialog.choices.length, answer.message);
  }
  return ask?.questions?.flatMap(({ text, options, multiple }, index) => {
    const isPage: IsPage = (shown) => shown?.title === dialog.title && squash(shown.detail) === squash(text);
    return pageSteps(isPage, options.length, multiple, answer.parts[index] ?? { chosen: [], text: null });
  });
}

function pageSteps(isPage: IsPage, count: number, multiple: boolean, { chosen, text }: AnswerPart): KeyStep[] {
  const places = Array.from({ length: multiple ? count : 0 }, (_, place) => place);
  const isRight = (place: number, lines: readonly string[]): boolean =>
    hasRow(lines, new RegExp(`^│ [❯ ] ${place + 1}\\. \\[${chosen.includes(place) ? 'x' : ' '}\\]`));
  const ticks = places.map(
    (place): KeyStep => ({
      keys: ({ dialog }, lines) => {
        // A repaint may come before the last tick has been drawn.
        if (!isPage(dialog) || !dialog?.armed || !places.slice(0, place).every((each) => isRight(each, lines))) return;
        return isRight(place, lines) ? '' : `${place + 1}`;
      },
    }),
  );
  if (text !== null) return [...ticks, ...fieldSteps(isPage, count, text)];
  const key = multiple ? '\r' : `${(chosen[0] ?? 0) + 1}`;
  const last: KeyStep = {
    keys: ({ dialog }, lines) =>
      isPage(dialog) && dialog?.armed && places.every((place) => isRight(place, lines)) ? key : undefined,
  };
  return [...ticks, last];
}

/** The choice that opens the field comes after the `count` others. */
function fieldSteps(isPage: IsPage, count: number, text: string): KeyStep[] {
  const isEmpty = (lines: readonly string[]): boolean => lines.some((line) => line.startsWith(`│ ${EMPTY_FIELD}`));
  return [
    { keys: ({ dialog }) => (isPage(dialog) && dialog?.armed ? `${count + 1}` : undefined) },
    { keys: ({ dialog }, lines) => (isPage(dialog) && isEmpty(lines) ? pasted(text) : undefined) },
    { keys: ({ dialog }, lines) => (isPage(dialog) && !dialog?.armed && !isEmpty(lines) ? '\r' : undefined) },
  ];
}

function hasRow(lines: readonly string[], row: RegExp): boolean {
  return lines.some((line) => row.test(line));
}
