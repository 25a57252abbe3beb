/** Copilot CLI's keys. It has no key map, but it has a vim mode. */
import type { Invocation, Keys, Pasting } from '../provider.ts';
import { settingOf } from './settings.ts';

/** It submits at rest and queues during a turn, where Enter would steer that turn. Every dialog ignores it. */
const CTRL_Q = '\x11';
/** Two plain Esc keys that are read together would make one Alt+Esc. */
const ESC = '\x1b[27u';
const ZERO_WIDTH_SPACE = '\u200B';

export const KEYS: Keys = {
  submit: CTRL_Q,
  // Ctrl+Q would leave a command such as `/exit` in the queue, even at rest.
  submitCommand: '\r',
  harmless: [CTRL_Q],
  // The first Esc only offers to interrupt. Ctrl+C would drop the queued prompts too.
  interrupt: ESC.repeat(2),
  newline: '\n',
  // Ctrl+U stops at the start of a line.
  clearLine: '\x15\x7f',
  // After `i` the caret would stand before a draft's last letter, which Ctrl+U would then leave.
  insertMode: 'A',
};

export function remappedKeys(invocation: Invocation): Partial<Keys> {
  return settingOf(invocation, 'editorMode')?.value === 'vim' ? { interrupt: ESC.repeat(3) } : {};
}

/** Copilot misjudges the width of letters with combining marks, and a row of them runs over its composer's frame. */
const MISMEASURED = /(?!\p{Variation_Selector})\p{M}/u;
/** With these, a paste is long enough to be drawn as a marker. */
const COLLAPSING_LINES = '\n'.repeat(12);

export const paste: Pasting = {
  inert(text: string): string {
    // Copilot trims a prompt before it looks for the `!` of a shell command, so a space does not keep it from running.
    const words = text.replace(/^\s*(?=!)/, ZERO_WIDTH_SPACE);
    return MISMEASURED.test(text) && !text.startsWith('/') ? words + COLLAPSING_LINES : words;
  },
  settleMs: 0,
};
