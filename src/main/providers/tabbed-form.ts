/**
 * Answers by keys a form that has a tab for each question, as Kimi Code and opencode draw it. Arrows change the tab, a
 * digit picks or ticks an option, and the option after the last opens a field. The user may have begun to fill it in.
 */
import type { Question } from '../../shared/decisions.ts';
import { type AnswerPart, type KeyStep, pasted } from './answer.ts';
import { shows } from './dialog.ts';
import type { Ask } from './hook-event.ts';
import { type Dialog, type Reading, squash } from './reading.ts';
import type { Rows } from './rows.ts';

const LEFT = '\x1b[D';
const RIGHT = '\x1b[C';
/** Ctrl+U and Ctrl+K, which delete what is before the cursor and what is after it. */
const CLEAR_FIELD = '\x15\x0b';
const LAST_DIGIT = 9;

export interface FormPage {
  /** The place of its question, or the number of questions for the page that submits. */
  readonly tab: number;
  /** Which options are ticked, the field's included, where several may be chosen. */
  readonly ticks: readonly boolean[];
  /** What is in view of the field's text, or null unless the field takes the keys. */
  readonly field: string | null;
}

export interface TabbedForm {
  readonly questions: readonly Question[];
  /** Null for a screen that is no page of this form. */
  pageIn(reading: Reading, lines: Rows): FormPage | null;
  /** The key for the page that submits, or null if the form has no such page. */
  readonly submitKey: string | null;
}

/** The place of the question that this dialog asks, or -1. */
export function questionShown(dialog: Dialog, ask: Ask): number {
  return ask.questions?.findIndex(({ text }) => shows(dialog, { ...ask, subject: text })) ?? -1;
}

/** None if keys cannot give these answers. */
export function formSteps({ questions, pageIn, submitKey }: TabbedForm, parts: readonly AnswerPart[]): KeyStep[] {
  const places = parts.flatMap(({ chosen, text }, tab) => (text ? (questions[tab]?.options.length ?? 0) : chosen));
  if (places.some((place) => place >= LAST_DIGIT)) return [];

  const step = (keysFor: (page: FormPage) => string | undefined): KeyStep => ({
    keys(reading, lines): string | undefined {
      const page = pageIn(reading, lines);
      return page && page.field === null ? keysFor(page) : undefined;
    },
  });
  const onTab = (tab: number, keysFor: (page: FormPage) => string | undefined): KeyStep =>
    step((page) => (page.tab === tab ? keysFor(page) : undefined));
  // An answer leads to a later tab, though not always to the next. Until that is drawn, the old tab still shows.
  const turnTo = (tab: number): KeyStep => step((page) => (page.tab >= tab ? LEFT.repeat(page.tab - tab) : undefined));

  const answering = ({ options, multiple }: Question, { chosen, text }: AnswerPart, tab: number): KeyStep[] => {
    const fieldIn: FieldReader = (reading, lines) => {
      const page = pageIn(reading, lines);
      return page?.tab === tab ? page.field : null;
    };
    const writing = (open: KeyStep): KeyStep[] => (text ? [open, ...fieldSteps(text, fieldIn)] : []);
    if (!multiple) {
      const pick = onTab(tab, () => digitFor(chosen[0] ?? options.length));
      return text ? writing(pick) : [pick];
    }
    // The field's own tick is taken off first, since its digit opens the field only then.
    const wanted = [...options.map((_, place) => chosen.includes(place)), false];
    const once = (ticked: readonly boolean[], keysFor: (page: FormPage) => string): KeyStep =>
      onTab(tab, (page) =>
        page.ticks.length === wanted.length && ticked.every((tick, place) => page.ticks[place] === tick)
          ? keysFor(page)
          : undefined,
      );
    return [
      ...wanted.map((tick, place) =>
        once(wanted.slice(0, place), ({ ticks }) => (ticks[place] === tick ? '' : digitFor(place))),
      ),
      ...writing(once(wanted, () => digitFor(options.length))),
      once(wanted.with(-1, text !== null), () => RIGHT),
    ];
  };

  return [
    ...questions.flatMap((question, tab) => [
      turnTo(tab),
      ...answering(question, parts[tab] ?? { chosen: [], text: null }, tab),
    ]),
    ...(submitKey === null ? [] : [onTab(questions.length, () => submitKey)]),
  ];
}

/** What is in view of a field's text, or null on any screen where that field does not take the keys. */
type FieldReader = (reading: Reading, lines: Rows) => string | null;

/** Puts `text` in place of whatever an open field holds, and presses Enter once the text is seen there. */
export function fieldSteps(text: string, fieldIn: FieldReader): KeyStep[] {
  // Kimi Code drops a pasted line feed, which would join two words.
  const line = text.replace(/\s*\n\s*/g, ' ');
  const step = (keysFor: (drawn: string) => string | undefined): KeyStep => ({
    keys(reading, lines): string | undefined {
      const drawn = fieldIn(reading, lines);
      return drawn === null ? undefined : keysFor(squash(drawn));
    },
  });
  return [
    step((drawn) => (drawn === '' ? '' : CLEAR_FIELD)),
    step((drawn) => (drawn === '' ? pasted(line) : undefined)),
    step((drawn) => (drawn !== '' && squash(line).endsWith(drawn) ? '\r' : undefined)),
  ];
}

/** An option past the ninth has no digit, and so no key. */
function digitFor(place: number): string {
  return place < LAST_DIGIT ? String(place + 1) : '';
}
