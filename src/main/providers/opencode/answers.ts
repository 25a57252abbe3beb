/** Gives the user's answer to opencode: as a reply for our plugin to pass on, or by keys where no hook waits. */
import type { Answer, KeyStep } from '../answer.ts';
import type { Ask } from '../hook-event.ts';
import type { Dialog, Reading } from '../reading.ts';
import { paragraphs, type Rows, unwrapped } from '../rows.ts';
import { type FormPage, fieldSteps, formSteps, questionShown } from '../tabbed-form.ts';
import { isReviewOf } from './asks.ts';
import { OWN_ANSWER, REJECTION_RULE } from './dialog.ts';
import type { CardReply } from './plugin.ts';

const RIGHT = '\x1b[C';
const RESPONSES = new Map<string, CardReply['response']>([
  ['allow', 'once'],
  ['allow_session', 'always'],
  ['allow_edits', 'always'],
  ['deny', 'reject'],
]);
const OPTION_ROW = /^(\d+)\. (?:\[([ ✓])\] )?/;

/** Null for a plan, which keys answer, so that a message can follow as a prompt. */
export function replyTo({ kind, questions = [] }: Ask, answer: Answer): CardReply | null {
  if (kind === 'question') {
    const parts = answer.kind === 'form' ? answer.parts : [{ chosen: [Number(answer.id) - 1], text: null }];
    const answers = parts.map(({ chosen, text }, index) => [
      ...chosen.flatMap((place) => questions[index]?.options[place]?.label ?? []),
      ...(text ? [text] : []),
    ]);
    return answers.every((each) => each.length > 0) ? { answers } : null;
  }
  if (kind !== 'permission' || answer.kind !== 'option') return null;
  const response = RESPONSES.get(answer.id);
  return response ? { response, ...(answer.message && { message: answer.message }) } : null;
}

export function keySteps(answer: Answer, dialog: Dialog, ask: Ask | null): KeyStep[] | undefined {
  if (answer.kind === 'option') {
    if (RESPONSES.get(answer.id) === 'always') return sessionSteps(dialog);
    const choice = dialog.choices.find(({ id }) => id === answer.id);
    if (!answer.message || !choice || choice.messageGoesAsPrompt) return undefined;
    return [{ keys: () => choice.keys }, ...fieldSteps(answer.message, reasonIn)];
  }
  if (!ask?.questions) return undefined;
  const { questions } = ask;
  const hasReview = questions.length > 1 || questions.some(({ multiple }) => multiple);
  const pageIn = (reading: Reading, lines: Rows): FormPage | null => pageOf(ask, reading, lines);
  return formSteps({ questions, pageIn, submitKey: hasReview ? '\r' : null }, answer.parts);
}

/** "Allow always" is the button after "Allow once". It leads to a page that opens with Confirm highlighted. */
function sessionSteps({ choices }: Dialog): KeyStep[] {
  const allowOnce = choices.find(({ id }) => id === 'allow')?.keys;
  return [
    { keys: () => allowOnce?.replace('\r', `${RIGHT}\r`) },
    { keys: ({ dialog }) => (dialog?.kind === 'other' && dialog.title === 'Always allow' ? '\r' : undefined) },
  ];
}

/** The field for a denial's reason under `--mini`. Its placeholder repeats the line above, and its hint stands beside it. */
function reasonIn({ rule, dialog }: Reading, lines: Rows): string | null {
  if (rule !== REJECTION_RULE) return null;
  const page = lines.slice(lines.findLastIndex((row) => row.startsWith('  △ Reject permission')));
  const field = unwrapped(
    paragraphs(page)
      .slice(2)
      .flat()
      .map((row) => row.replace(/enter confirm {2}esc cancel$/, '')),
  );
  return field === dialog?.detail ? '' : field;
}

function pageOf(ask: Ask, { dialog }: Reading, lines: Rows): FormPage | null {
  if (!dialog) return null;
  const tab = questionShown(dialog, ask);
  if (tab < 0) return isReviewOf(dialog, ask) ? { tab: ask.questions?.length ?? 0, ticks: [], field: null } : null;
  // Under `--mini` the dialog has the same margin, and no edge.
  const rows = lines.map((row) => row.replace(/^ {2}(?:┃ {0,2})?/, ''));
  const [list = []] = paragraphs(rows.slice(rows.findLastIndex((row) => row.startsWith('1. '))));
  const ticks = list.flatMap((row) => OPTION_ROW.exec(row)?.[2] ?? []).map((mark) => mark === '✓');
  if (dialog.armed) return { tab, ticks, field: null };
  const field = list.slice(list.findLastIndex((row) => OPTION_ROW.test(row)) + 1).join('\n');
  return { tab, ticks, field: field.trim() === OWN_ANSWER ? '' : field };
}
