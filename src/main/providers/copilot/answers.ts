/** The answers that take Copilot several keys. */
import { type Answer, type KeyStep, pasted } from '../answer.ts';
import { arrows } from '../form-pages.ts';
import type { Ask } from '../hook-event.ts';
import { type Dialog, type Reading, squash } from '../reading.ts';
import { paragraphs, type Rows } from '../rows.ts';
import { boxIn, isEmptyField } from './dialog.ts';

/** Copilot denies only with some words for its model. Esc denies too, but it drops the prompts that are queued. */
const PLAIN_DENIAL = 'Do not do this. Stop, and wait for my next message.';

export function keySteps(answer: Answer, dialog: Dialog, ask: Ask | null): KeyStep[] | undefined {
  if (answer.kind !== 'option') return undefined;
  const step = (keysFor: (lines: Rows) => string | undefined): KeyStep => ({
    keys: ({ dialog: drawn }: Reading, lines) =>
      drawn?.kind === dialog.kind && drawn.title === dialog.title ? keysFor(lines) : undefined,
  });
  if (dialog.kind === 'question') return ask ? choosing(ask, answer.id).map(step) : undefined;
  const choice = dialog.choices.find(({ id }) => id === answer.id);
  return choice?.takes_message ? denying(choice.keys, answer.message ?? PLAIN_DENIAL).map(step) : undefined;
}

type Press = (lines: Rows) => string | undefined;

function denying(key: string, message: string): Press[] {
  const line = message.replace(/\s*\n\s*/g, ' ');
  const fieldIn = (lines: Rows): string | undefined =>
    boxIn(lines)?.options.find((option) => option.key === key && option.highlighted)?.label;
  const holdsMessage = (label = ''): boolean => {
    // The hint beside the field wraps by itself, so only the words before it are the field's for certain.
    const drawn = squash(label.replace(/\(Esc\b.*/, ''));
    return drawn !== '' && !isEmptyField(label) && squash(line).includes(drawn);
  };
  return [
    // A field that holds the user's own words is left to them.
    (lines) =>
      boxIn(lines)?.options.some((option) => option.key === key && isEmptyField(option.label)) ? key : undefined,
    (lines) => (isEmptyField(fieldIn(lines) ?? '') ? pasted(line) : undefined),
    (lines) => (holdsMessage(fieldIn(lines)) ? '\r' : undefined),
  ];
}

/** A form's options have no numbers, so the highlight is moved, and Enter waits until it is seen on the right one. */
function choosing({ options }: Ask, id: string): Press[] {
  const wanted = options.findIndex((option) => option.id === id);
  const highlightIn = (lines: Rows): number => {
    const field = paragraphs(lines).findLast((rows) => rows.some((row) => row.startsWith(' ❯ '))) ?? [];
    const drawn = squash(field.slice(field.findLastIndex((row) => row.startsWith(' ❯ '))).join('')).slice(1);
    // One label may begin another, so the labels that follow it must match too.
    return options.findIndex((_, from) => {
      const rest = squash(
        `${options
          .slice(from)
          .map(({ label }) => label)
          .join('')}Other`,
      );
      return (
        drawn.startsWith(rest) || (drawn.length >= squash(options[from]?.label ?? '').length && rest.startsWith(drawn))
      );
    });
  };
  return [
    (lines) => (highlightIn(lines) < 0 ? undefined : arrows(highlightIn(lines), wanted)),
    (lines) => (highlightIn(lines) === wanted ? '\r' : undefined),
  ];
}
