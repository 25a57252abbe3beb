/**
 * Answers Gemini CLI's forms by keys, and its plans, which are forms of one question. A digit would be text while the
 * highlight is on a field, so the highlight is moved, and Enter is pressed once it is seen in its place.
 */
import { type Answer, type AnswerPart, type KeyStep, pasted } from '../answer.ts';
import { arrows, pageOf } from '../form-pages.ts';
import type { Ask } from '../hook-event.ts';
import { type Dialog, squash } from '../reading.ts';
import { lastMenu, lastParagraph, unwrapped } from '../rows.ts';
import { lastBox, OPTION } from './dialog.ts';

const SHIFT_TAB = '\x1b[Z';
/** Enter right after a paste is a new line, unless another key comes between. End does no harm. */
const SUBMIT_TEXT = '\x1b[F\r';
const SCROLL_BAR = /(?<=[│╯]) *[█▄▀]$/;
/** The row that ends a list of several choices has no number. */
const DONE = /^● +Done$/;
/** Gemini draws a moved highlight first, and hands the keyboard to its row a moment later. */
const SETTLE_MS = 120;
const PLAN_OPTIONS = ['allow_edits', 'allow'];

/** One page of a form. */
interface Page {
  readonly isShownBy: (dialog: Dialog) => boolean;
  /** How many options are the question's own. With none, the page is only a field. */
  readonly options: number;
  readonly multiple: boolean;
  readonly placeholder: string;
}

/** The row that has the keyboard. */
interface Focus {
  /** Its place in the list, counted from 0. */
  readonly place: number;
  readonly ticked: boolean;
  readonly text: string;
}

export function keySteps(answer: Answer, dialog: Dialog, ask: Ask | null): KeyStep[] | undefined {
  if (answer.kind === 'form') return ask ? formSteps(answer.parts, ask) : undefined;
  const isShownBy = ({ kind, detail }: Dialog): boolean => kind === dialog.kind && detail === dialog.detail;
  const page = { isShownBy, options: PLAN_OPTIONS.length, multiple: false, placeholder: 'Type your feedback...' };
  if (dialog.kind === 'question') {
    const place = Number(answer.id) - 1;
    return pick({ ...page, options: ask?.options.length ?? dialog.choices.length }, place);
  }
  if (dialog.kind !== 'plan' || dialog.choices.length === 0) return undefined;
  if (answer.id !== 'deny') return pick(page, PLAN_OPTIONS.indexOf(answer.id));
  if (answer.message === null) return undefined;
  // Gemini takes feedback that reads just like one of its options for that option.
  const feedback = answer.message.replace(/^Yes, \w+ accept edits$/, '"$&"');
  // A field that grows takes rows from the plan above it.
  return write({ ...page, isShownBy: ({ kind }) => kind === 'plan' }, feedback);
}

function formSteps(parts: readonly AnswerPart[], { questions = [], placeholders = [] }: Ask): KeyStep[] {
  const onPage = (keys: (page: number) => string | undefined): KeyStep => ({
    keys({ dialog }): string | undefined {
      const page = dialog && pageOf(dialog, questions);
      return page === null ? undefined : keys(page);
    },
  });
  const answers = parts.flatMap((part, index) =>
    stepsFor(part, {
      isShownBy: (dialog) => pageOf(dialog, questions) === index,
      options: questions[index]?.options.length ?? 0,
      multiple: questions[index]?.multiple ?? false,
      placeholder: placeholders[index] ?? '',
    }),
  );
  if (questions.length === 1) return answers;
  // The user may have turned some pages in the terminal.
  const toFirstPage = onPage((page) => SHIFT_TAB.repeat(page));
  return [toFirstPage, ...answers, onPage((page) => (page === questions.length ? '\r' : undefined))];
}

function stepsFor({ chosen, text }: AnswerPart, page: Page): KeyStep[] {
  if (!page.multiple) return text === null ? pick(page, chosen[0] ?? 0) : write(page, text);
  const ticks = Array.from({ length: page.options }, (_, place) => tick(page, place, chosen.includes(place))).flat();
  if (text !== null) return [...ticks, ...write(page, text)];
  const field = fieldOf(page);
  return [
    ...ticks,
    moveTo(page, field),
    at(page, field, (focus) => (focus.ticked && !isEmpty(page, focus) ? undefined : arrows(field, field + 1))),
    at(page, field + 1, () => '\r'),
  ];
}

function pick(page: Page, place: number): KeyStep[] {
  return [moveTo(page, place), at(page, place, () => '\r')];
}

/** Each option is visited, since the user may have ticked one that is now out of view. */
function tick(page: Page, place: number, wanted: boolean): KeyStep[] {
  return [
    moveTo(page, place),
    at(page, place, ({ ticked }) => (ticked === wanted ? '' : '\r')),
    at(page, place, ({ ticked }) => (ticked === wanted ? '' : undefined)),
  ];
}

/** A field that has the user's words in it takes no more. */
function write(page: Page, text: string): KeyStep[] {
  const field = fieldOf(page);
  return [
    moveTo(page, field),
    at(page, field, (focus) => (isEmpty(page, focus) ? pasted(text) : undefined)),
    at(page, field, (focus) => (isEmpty(page, focus) && focus.text !== text ? undefined : SUBMIT_TEXT)),
  ];
}

/** The field comes after the options, and after "All of the above" where there is that. */
function fieldOf({ options, multiple }: Page): number {
  return multiple && options > 1 ? options + 1 : options;
}

function isEmpty({ placeholder }: Page, { text }: Focus): boolean {
  return text !== '' && squash(placeholder).startsWith(squash(text));
}

function moveTo(page: Page, place: number): KeyStep {
  return onFocus(page, (focus) => arrows(focus.place, place));
}

function at(page: Page, place: number, keys: (focus: Focus) => string | undefined): KeyStep {
  return { ...onFocus(page, (focus) => (focus.place === place ? keys(focus) : undefined)), settleMs: SETTLE_MS };
}

function onFocus(page: Page, keys: (focus: Focus) => string | undefined): KeyStep {
  return {
    keys({ dialog }, lines): string | undefined {
      const box = dialog && page.isShownBy(dialog) ? lastBox(lines.map((row) => row.replace(SCROLL_BAR, ''))) : null;
      const focus = box && focusIn(box, page);
      if (!focus) return undefined;
      // The hint changes once the keyboard has followed the highlight into the field or out of it.
      const isEditing = unwrapped(lastParagraph(box)).startsWith('Enter to submit');
      return isEditing === (focus.place === fieldOf(page)) ? keys(focus) : undefined;
    },
  };
}

function focusIn(box: readonly string[], page: Page): Focus | null {
  if (page.options === 0) {
    const field = box.findLast((row) => /^>(?: |$)/.test(row));
    return field === undefined ? null : { place: 0, ticked: false, text: field.slice('> '.length) };
  }
  const option = lastMenu(box, OPTION)?.options.find(({ highlighted }) => highlighted);
  if (option) {
    const [, mark, text = ''] = (page.multiple && /^\[(.)\] *(.*)/.exec(option.label)) || ['', ' ', option.label];
    return { place: Number(option.key) - 1, ticked: mark !== ' ', text };
  }
  return page.multiple && box.some((row) => DONE.test(row))
    ? { place: fieldOf(page) + 1, ticked: false, text: '' }
    : null;
}
