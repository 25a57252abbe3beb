/** The user's answer as a provider gets it, and the keys by which a provider gives it to its agent. */
import type { Reading } from './reading.ts';

/** It has been checked against what the decision offers, and its texts hold no control characters but line feeds. */
export type Answer =
  | { readonly kind: 'option'; readonly id: string; readonly message: string | null }
  /** One part for each question. A numbered option of a single question comes as an `option`. */
  | { readonly kind: 'form'; readonly parts: readonly AnswerPart[] };

/** `chosen` are places among the question's options, counted from 0, in order. */
export interface AnswerPart {
  readonly chosen: readonly number[];
  readonly text: string | null;
}

/**
 * One press in an answer by keys. Steps are taken in order, each only on a screen that is up to date and has been drawn
 * since the last press.
 */
export interface KeyStep {
  /**
   * The bytes to write on this screen, or undefined if it is not the screen that they are meant for. That check is all
   * that keeps them from another dialog or from the composer. An empty string skips the step.
   */
  keys(reading: Reading, lines: readonly string[]): string | undefined;
  /** The answer is complete without it, so nothing is wrong if its screen never comes. */
  readonly isOptional?: true;
  /** How long its screen must have shown, for an agent that draws a screen before it listens there. Not for a first step. */
  readonly settleMs?: number;
}

/** Text for a dialog's field, which must not act as keys there. */
export function pasted(text: string): string {
  return `\x1b[200~${text}\x1b[201~`;
}
