/** What every agent's conversation is read for: its latest rows, and how its last turn ended. */
import type { Frame } from '../terminal/frame.ts';
import type { Ending, ErrorClass } from './reading.ts';
import { type Rows, withoutTrailingBlanks } from './rows.ts';

/** A transcript keeps only this share of the height, since a growing composer pushes its top rows off the screen. */
const TRANSCRIPT_SHARE = 1 / 3;
/** What changes on screen by itself: Braille spinners and logos, and running times. */
const TICKING = /[\u2800-\u28ff]|(?<![\w.])\d+(?:\.\d+)?(?:ms|[smh])\b/g;

export function transcriptOf(frame: Frame, conversation: Rows): string {
  const still = conversation.map((row) => row.replace(TICKING, '').trimEnd());
  return withoutTrailingBlanks(still)
    .slice(-Math.ceil(frame.lines.length * TRANSCRIPT_SHARE))
    .filter((row) => row !== '')
    .join('\n');
}

export const INTERRUPTED: Ending = { result: 'interrupted', errorClass: null };

/** The first match counts. A usage limit often comes with a 403 and advice to log in again, so it is tried first. */
const ERROR_CLASSES: readonly (readonly [ErrorClass, RegExp])[] = [
  ['rate_limit', /\b429\b|(?:rate|usage|session|weekly|your)[ _]?limit|limit reached|quota|too many requests/i],
  [
    'authentication_failed',
    /\b40[13]\b|unauth(?:ori[sz]|enticat)ed|auth(?:entication|_error|\b)|\/login|api key|(?:log|sign) in/i,
  ],
  ['server_error', /\b5\d\d\b|overloaded|high demand|server[ _]error|at capacity/i],
];

export function errorClassOf(message: string): ErrorClass {
  const words = message.replace(/https?:\/\/\S+/g, '');
  return ERROR_CLASSES.find(([, pattern]) => pattern.test(words))?.[0] ?? 'unknown';
}

export function promptRefused(words: string): Ending {
  return { result: 'known_failure', errorClass: 'prompt_refused', words };
}

export function failure(message: string): Ending {
  const errorClass = errorClassOf(message);
  return { result: 'known_failure', errorClass, ...(errorClass === 'rate_limit' && { words: message }) };
}
