/** Answers that take Codex several keys. In a form, a digit answers a question and turns the page, and on the last page it submits. */
import type { Question } from '../../../shared/decisions.ts';
import { type Answer, type AnswerPart, type KeyStep, pasted } from '../answer.ts';
import { arrows, pageOf } from '../form-pages.ts';
import type { Ask } from '../hook-event.ts';
import type { Dialog } from '../reading.ts';
import { type QuestionPage, questionPage } from './dialog.ts';

const LEFT = '\x1b[D';

export function keySteps(answer: Answer, dialog: Dialog, ask: Ask | null): KeyStep[] | undefined {
  if (dialog.kind === 'trust' && answer.kind === 'option' && answer.id === 'allow') return trustSteps(dialog);
  const questions = ask?.questions;
  if (answer.kind !== 'form' || !questions) return undefined;
  // The user may have turned some pages in the terminal.
  const toFirstPage = onPage(questions, ({ index, notes }) => (notes === 'closed' ? LEFT.repeat(index) : undefined));
  return [toFirstPage, ...answer.parts.flatMap((part, index) => stepsFor(part, index, questions))];
}

/** In this dialog a digit only moves the highlight. */
function trustSteps({ choices, detail }: Dialog): KeyStep[] {
  const isTrustHighlighted = (lines: readonly string[]): boolean =>
    lines.some((row) => /^› \d\. Trust and continue/.test(row));
  return [
    { keys: (_, lines) => (isTrustHighlighted(lines) ? '' : choices.find(({ id }) => id === 'allow')?.keys) },
    { keys: ({ dialog }, lines) => (dialog?.detail === detail && isTrustHighlighted(lines) ? '\r' : undefined) },
  ];
}

/** The user's own words go as the notes of "None of the above", which Codex adds after the question's options. */
function stepsFor(
  { chosen: [chosen = 0], text }: AnswerPart,
  index: number,
  questions: readonly Question[],
): KeyStep[] {
  const step = (notes: QuestionPage['notes'], keys: (highlight: number) => string | undefined): KeyStep =>
    onPage(questions, (page) => {
      const highlight = page.options.find(({ highlighted }) => highlighted);
      return page.index === index && page.notes === notes && highlight ? keys(Number(highlight.key) - 1) : undefined;
    });
  if (text === null) return [step('closed', () => String(chosen + 1))];
  const other = questions[index]?.options.length ?? 0;
  const onOther = (notes: QuestionPage['notes'], keys: string): KeyStep =>
    step(notes, (highlight) => (highlight === other ? keys : undefined));
  return [
    step('closed', (highlight) => arrows(highlight, other)),
    onOther('closed', '\t'),
    onOther('empty', pasted(text)),
    onOther('written', '\r'),
  ];
}

/** A step that is only taken on a page of this form. */
function onPage(questions: readonly Question[], keys: (page: QuestionPage) => string | undefined): KeyStep {
  return {
    keys({ dialog }, lines): string | undefined {
      const page = questionPage(lines);
      const asked = page?.count === questions.length && questions[page.index];
      return dialog && asked && pageOf(dialog, [asked]) === 0 ? keys(page) : undefined;
    },
  };
}
