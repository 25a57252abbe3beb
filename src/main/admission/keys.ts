/** Automatic keys other than a prompt's. Each takes the fence and the last check. */
import { Refusal } from '../../shared/refusal.ts';
import { FENCE_TAIL_MS, fenced, Guard, KEY_DEADLINE_MS } from './guard.ts';
import { DEADLINE, DRAFT, menus } from './policy.ts';
import type { Submission } from './submission.ts';
import type { Target } from './target.ts';

/** Clears one line. Ctrl+C and Esc would clear more, but they also quit or deny. */
const CLEAR_LINE = '\x15';
/** How long a key may take to change the screen before it is taken to have done nothing. */
const EFFECT_MS = 1000;
/** Between two keys, so that the first can show its effect, and Esc is not read with the next key as Alt. */
const KEY_GAP_MS = 100;

/** Presses the keys in turn. One of them may open a dialog, so each is checked for itself. */
export function pressKeys(target: Target, keys: readonly string[]): Promise<void> {
  const { lock, clock, provider, tracker } = target;
  const guard = new Guard(target);
  const deadline = clock.now() + KEY_DEADLINE_MS;
  return withKeyboard(target, async (press) => {
    for (const [index, key] of keys.entries()) {
      // An Enter may open a menu for the next key to pick from, so it gets longer to show its effect.
      if (index > 0) await lock.pause(keys[index - 1] === '\r' ? FENCE_TAIL_MS : KEY_GAP_MS);
      guard.details = { keys_sent: index };
      const pressed = await guard.whenSafe(deadline, () => {
        guard.insist(menus({ isAgent: provider.isAgent, reading: tracker.reading }));
        return press(key) || undefined;
      });
      if (!pressed) throw guard.refusal(DEADLINE);
    }
  });
}

/** Clears a parked submission's text, reading the composer between keys. */
export function clearComposer(target: Target, submission: Submission): Promise<void> {
  const { lock, clock, tracker, provider } = target;
  if (submission.blind && !tracker.reading.composer) return pressKeys(target, [CLEAR_LINE]);
  const guard = new Guard(target);
  const deadline = clock.now() + KEY_DEADLINE_MS;
  return withKeyboard(target, async (press) => {
    for (let presses = 0; ; presses++) {
      const outcome = await guard.whenSafe(deadline, () => {
        const { composer } = tracker.reading;
        if (!composer) return undefined;
        if (composer.text === '') return 'empty';
        if (presses === 0 && !submission.prompt.remainsIn(composer)) throw guard.refusal(DRAFT);
        return press(provider.keys.clearLine ?? CLEAR_LINE) ? 'pressed' : undefined;
      });
      if (outcome === 'empty') return;
      if (outcome === undefined) throw stuck(guard, presses);
      const { frames } = target;
      // Joining an emptied line to the one above may change no text, so a repaint is all that is waited for.
      await lock.until(clock.now() + EFFECT_MS, () => target.frames > frames || undefined);
    }
  });
}

/** No repaint proves that it was our key that was read, so however the action ends, the fence outlasts its last key. */
function withKeyboard(target: Target, action: (press: (key: string) => boolean) => Promise<void>): Promise<void> {
  const { lock, clock, writer, tracker } = target;
  let pressedAt = -Infinity;
  const press = (key: string): boolean => {
    if (!writer.sendNow(key)) return false;
    pressedAt = clock.now();
    tracker.keyed(pressedAt);
    return true;
  };
  return fenced(target, () => action(press).finally(() => lock.pause(pressedAt + FENCE_TAIL_MS - clock.now())));
}

function stuck(guard: Guard, presses: number): Refusal {
  if (presses === 0) return guard.refusal(DEADLINE);
  return new Refusal('conflict', 'Ctrl+U did not empty the composer. Clear what is left in the terminal.');
}
