/**
 * Answers Qwen Code's forms by keys. A digit picks an option, or only highlights it where Space ticks. Each step is one
 * key, since Qwen applies keys that come together to the same old state. The user may have begun to fill the form in.
 */
import type { Question } from '../../../shared/decisions.ts';
import type { Answer, AnswerPart, KeyStep } from '../answer.ts';
import { formOf, questionAsk } from '../asks.ts';
import { shows as showsRequest } from '../dialog.ts';
import { areDistinct } from '../form-pages.ts';
import type { Ask } from '../hook-event.ts';
import type { ToolCall } from '../hook-payload.ts';
import type { Dialog, Reading } from '../reading.ts';
import { paragraphs, type Rows, unwrapped } from '../rows.ts';
import { fieldSteps, questionShown } from '../tabbed-form.ts';
import { pageIn, withoutScrollBar } from './dialog.ts';

const UP = '\x1b[A';
const LEFT = '\x1b[D';
const REVIEW = /Ready to submit your answers\?$/;
const FIELD = /^❯ (?:\[.\] )?\d+\. > ?(?:Type something\.\.\.)?/;
/** An answer turns the page 150 ms later, and one from the field turns it twice. */
const SETTLE_MS = 250;

interface FormPage {
  /** The place of its question, or the number of questions for the page that submits. */
  readonly tab: number;
  /** The place of the highlighted option. */
  readonly place: number;
  readonly ticks: readonly boolean[];
  /** The field's text, or null unless the field takes the keys. */
  readonly field: string | null;
}

export function formAsk(input: ToolCall['tool_input']): Ask {
  const questions = formOf(input);
  return { ...questionAsk(input), ...(questions.length > 0 && areDistinct(questions) && { questions }) };
}

/** A form is one request on all its pages. */
export function shows(dialog: Dialog, ask: Ask): boolean {
  return showsRequest(dialog, ask) || tabOf(dialog, ask) >= 0;
}

export function keySteps(answer: Answer, _dialog: Dialog, ask: Ask | null): KeyStep[] | undefined {
  if (answer.kind !== 'form' || !ask?.questions) return undefined;
  const { questions } = ask;
  const step = (keysFor: (page: FormPage) => string | undefined): KeyStep => ({
    keys(reading, lines): string | undefined {
      const page = formPageIn(reading, lines, ask);
      return page ? keysFor(page) : undefined;
    },
  });
  const leaveField = step(({ field }) => (field === null ? '' : UP));
  const turnTo = (tab: number): KeyStep[] => [
    { ...step((page) => (page.tab >= tab ? '' : undefined)), ...(tab > 0 && { settleMs: SETTLE_MS }) },
    leaveField,
    ...questions.map(() => step((page) => (page.field !== null ? undefined : page.tab > tab ? LEFT : ''))),
  ];

  const answering = ({ options, multiple }: Question, { chosen, text }: AnswerPart, tab: number): KeyStep[] => {
    const here = (keysFor: (page: FormPage) => string | undefined): KeyStep =>
      step((page) => (page.tab === tab && page.field === null ? keysFor(page) : undefined));
    const fieldIn = (reading: Reading, lines: Rows): string | null => {
      const page = formPageIn(reading, lines, ask);
      return page?.tab === tab ? page.field : null;
    };
    const writing = text ? [here(() => String(options.length + 1)), ...fieldSteps(text, fieldIn)] : null;
    if (!multiple) return writing ?? [here(() => String((chosen[0] ?? 0) + 1))];

    const isRight = ({ ticks }: FormPage, place: number): boolean => ticks[place] === chosen.includes(place);
    const ticking = options.flatMap((_, place) => [
      here((page) => (isRight(page, place) || page.place === place ? '' : String(place + 1))),
      here((page) => (isRight(page, place) ? '' : page.place === place ? ' ' : undefined)),
      here((page) => (isRight(page, place) ? '' : undefined)),
    ]);
    // Words that the user left ticked in the field would go with the answer.
    return [...ticking, ...(writing ?? [here(({ ticks }) => (ticks[options.length] ? undefined : '\r'))])];
  };

  const submit = step(({ tab, place }) => (tab === questions.length && place === 0 ? '\r' : undefined));
  return [
    ...questions.flatMap((question, tab) => [
      ...turnTo(tab),
      ...answering(question, answer.parts[tab] ?? { chosen: [], text: null }, tab),
    ]),
    ...(questions.length > 1 ? [submit] : []),
  ];
}

function tabOf(dialog: Dialog, ask: Ask): number {
  const count = ask.questions?.length ?? 0;
  return count > 1 && dialog.kind === 'question' && REVIEW.test(dialog.detail) ? count : questionShown(dialog, ask);
}

function formPageIn({ dialog }: Reading, lines: Rows, ask: Ask): FormPage | null {
  const [tab, page] = [dialog ? tabOf(dialog, ask) : -1, pageIn(withoutScrollBar(lines))];
  if (tab < 0 || !page) return null;
  const [list = []] = paragraphs(page.list);
  const highlighted = unwrapped(list.slice(list.findIndex((row) => row.startsWith('   ❯'))));
  const place = page.options.findIndex((option) => option.highlighted);
  const isInField = place === ask.questions?.[tab]?.options.length;
  return {
    tab,
    place,
    ticks: list.flatMap((row) => /^ {3}[❯ ] \[([ ✓])\]/.exec(row)?.[1] ?? []).map((mark) => mark === '✓'),
    field: isInField ? highlighted.replace(FIELD, '') : null,
  };
}
