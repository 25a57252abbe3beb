/** The send-keys notation: text, with special keys written as `<[Enter]>`, `<[C-c]>` or `<[M-x]>`. */
import { Refusal } from '../../shared/refusal.ts';
import { bytesOfKey, KEY_NAMES } from '../terminal/key-names.ts';

/** A token, or a control character written as it is. Each is a key of its own, to be checked on its own. */
const SPECIAL = /(<\[[^\s[\]]+\]>|\p{Cc})/u;
const CONTROL = /(\p{Cc})/u;
/** Keys are pressed apart, and all of them within one deadline. */
const MAX_KEYS = 30;

/** Splits a sequence into special keys and runs of text. With `literal`, tokens are text too. */
export function parseSequence(sequence: string, { literal = false } = {}): string[] {
  const parts = sequence.split(literal ? CONTROL : SPECIAL);
  const keys = parts.map((part, index) => (index % 2 === 1 && part.length > 1 ? keyNamed(part.slice(2, -2)) : part));
  const pressed = keys.filter((key) => key !== '');
  if (pressed.length <= MAX_KEYS) return pressed;
  throw new Refusal(
    'invalid_request',
    `The sequence has ${pressed.length} keys and runs of text; the limit is ${MAX_KEYS}.`,
  );
}

function keyNamed(name: string): string {
  const key = bytesOfKey(name);
  if (key) return key;
  throw new Refusal('invalid_request', `There is no key <[${name}]>. ${KEY_NAMES}`);
}
