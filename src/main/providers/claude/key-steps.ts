/** The answers to Claude Code that no hook carries and that take more than one key. */
import { type Answer, type KeyStep, pasted } from '../answer.ts';
import type { Ask } from '../hook-event.ts';
import type { Dialog } from '../reading.ts';
import { TRUST_LABELS } from './wording.ts';

const [UP, DOWN] = ['\x1b[A', '\x1b[B'];
const HIGHLIGHTED = /^ ❯ (?:(\d)\. )?(.*)/;
const EMPTY_FIELD = 'No, and tell';

export function keySteps(answer: Answer, dialog: Dialog, ask: Ask | null): KeyStep[] | undefined {
  if (answer.kind !== 'option') return undefined;
  const choice = dialog.choices.find(({ id }) => id === answer.id);
  if (!choice) return undefined;
  if (dialog.kind === 'trust') return trustSteps(dialog, answer.id === 'allow');
  // The card showed what the hook's option grants. The dialog's option of the same id may grant more.
  const offered = ask?.options.find(({ id }) => id === answer.id);
  if (offered && offered.grants !== choice.grants) return [];
  return answer.message !== null && choice.takes_message
    ? denialSteps(dialog, Number(choice.keys), answer.message)
    : undefined;
}

/** Its two options have no numbers. */
function trustSteps(dialog: Dialog, trusts: boolean): KeyStep[] {
  const label = trusts ? TRUST_LABELS.allow : TRUST_LABELS.deny;
  const move = (lines: readonly string[]): string =>
    lines.indexOf(`   ${label}`) > lines.findLastIndex((row) => HIGHLIGHTED.test(row)) ? DOWN : UP;
  return [
    on(dialog, (highlight, lines) => (highlight.label === label ? '' : move(lines))),
    on(dialog, (highlight) => (highlight.label === label ? '\r' : undefined)),
  ];
}

/** Tab opens a field on the highlighted option. Each move waits to see the one before it, so none is made twice. */
function denialSteps(dialog: Dialog, no: number, message: string): KeyStep[] {
  const moves = Array.from({ length: no - 1 }, (_, index) =>
    on(dialog, ({ place }) => (place === index + 1 ? DOWN : place > index + 1 ? '' : undefined)),
  );
  const send: KeyStep = {
    // A long message may push the request out of view. No other dialog can have our words in its field, though.
    keys: (reading, lines) => {
      const { place, label } = highlightIn(lines);
      const isFilled = place === no && label.startsWith('No,') && !label.startsWith(EMPTY_FIELD);
      return reading.dialog?.kind === 'permission' && !reading.composer && isFilled ? '\r' : undefined;
    },
  };
  return [
    ...moves,
    on(dialog, ({ place, label }) => (place === no && label === 'No' ? '\t' : undefined)),
    on(dialog, ({ place, label }) => (place === no && label.startsWith(EMPTY_FIELD) ? pasted(message) : undefined)),
    send,
  ];
}

interface Highlight {
  /** The option's number, or 0. */
  readonly place: number;
  readonly label: string;
}

/** A step that is taken only while this very dialog shows. */
function on(dialog: Dialog, keys: (highlight: Highlight, lines: readonly string[]) => string | undefined): KeyStep {
  return {
    keys: ({ dialog: shown, composer }, lines) =>
      !composer && shown?.title === dialog.title && shown.detail === dialog.detail
        ? keys(highlightIn(lines), lines)
        : undefined,
  };
}

function highlightIn(lines: readonly string[]): Highlight {
  const [, place = 0, label = ''] = HIGHLIGHTED.exec(lines.findLast((row) => HIGHLIGHTED.test(row)) ?? '') ?? [];
  return { place: Number(place), label };
}
