/** Automatic keys other than a prompt's. Each takes the fence and the last check. */
import { Refusal } from '../../shared/refusal.ts';
import { FENCE_TAIL_MS, fenceBehindKey, fenced, type Guard, KEY_DEADLINE_MS } from './guard.ts';
import { DRAFT, menus } from './policy.ts';
import type { Submission } from './submission.ts';
import type { Target } from './target.ts';

const ESCAPE = '\x1b';
/** Clears one line. Ctrl+C and Esc would clear more, but they also quit or deny. */
const CLEAR_LINE = '\x15';
/** How long a key may take to change the screen before it is taken to have done nothing. */
const EFFECT_MS = 1000;
/** Between two keys, so that the first can show its effect, and Esc is not read with the next key as Alt. */
const KEY_GAP_MS = 100;

/** Whether the agent is in vim's normal mode, and takes no text there. */
export function needsInsertMode(target: Target): boolean {
  return target.tracker.reading.composer?.vimMode === 'normal' && target.keys().insertMode !== undefined;
}

/** The action ends only once its last key has had time to show its effect, which the next action's check must see. */
export function withKeyboard(guard: Guard, action: (keyboard: Keyboard) => Promise<void>): Promise<void> {
  const { lock, clock } = guard.target;
  const keyboard = new Keyboard(guard, clock.now() + KEY_DEADLINE_MS);
  return fenced(guard.target, () =>
    action(keyboard).finally(() => lock.pause(keyboard.pressedAt + FENCE_TAIL_MS - clock.now())),
  );
}

/** The keys of one action, under one guard and one deadline. The fence must be up. */
export class Keyboard {
  readonly #target: Target;
  readonly #guard: Guard;
  readonly #deadline: number;
  /** When the last key was written. */
  pressedAt = -Infinity;

  constructor(guard: Guard, deadline: number) {
    this.#target = guard.target;
    this.#guard = guard;
    this.#deadline = deadline;
  }

  /** Presses the keys in turn. One of them may open a dialog, so each is checked for itself. */
  async send(keys: readonly string[]): Promise<void> {
    for (const [index, key] of keys.entries()) {
      // An Enter may open a menu for the next key to pick from, so it gets longer to show its effect.
      if (index > 0) await this.#target.lock.pause(keys[index - 1] === '\r' ? FENCE_TAIL_MS : KEY_GAP_MS);
      this.#guard.details = { keys_sent: index };
      await this.#press(key);
      this.#target.sentKeys++;
    }
  }

  /** Presses the interrupt key, unless `hasStopped` by then. In vim's insert mode, Esc would only change the mode. */
  async interrupt(hasStopped: () => boolean): Promise<void> {
    const { tracker } = this.#target;
    const inserting = (): boolean => tracker.reading.composer?.vimMode === 'insert';
    const key = this.#target.keys().interrupt;
    if (key === ESCAPE && inserting()) {
      await this.#press(ESCAPE, hasStopped);
      await this.#waitFor(() => !inserting());
    }
    if (await this.#press(key, hasStopped)) tracker.turns.stoppedBy('screen');
  }

  async enterInsertMode(): Promise<void> {
    const done = (): boolean => !needsInsertMode(this.#target);
    // A change of mode that is seen leaves the screen settled, or `ready_only` would refuse the prompt that it is for.
    if (done() || !(await this.#press(this.#target.keys().insertMode ?? '', done, { unsettles: false }))) return;
    await this.#waitFor(done);
    if (!done()) this.#target.tracker.keyPressed(this.#target.clock.now());
  }

  /** Clears a submission's text, reading the composer between keys. */
  async clear(submission: Submission): Promise<void> {
    const { tracker } = this.#target;
    submission.discardRequested = true;
    if (submission.noComposerSeen && !tracker.reading.composer) return void (await this.#press(CLEAR_LINE));
    await this.enterInsertMode();
    const key = this.#target.keys().clearLine ?? CLEAR_LINE;
    for (let presses = 0; ; presses++) {
      const outcome = await this.#guard.whenSafe(this.#deadline, () => {
        const { composer } = tracker.reading;
        if (!composer) return undefined;
        if (composer.text === '') return 'empty';
        if (presses === 0 && !submission.owns(composer)) throw this.#guard.refusal(DRAFT);
        return this.#write(key) ? 'pressed' : undefined;
      });
      if (outcome === 'empty') return;
      if (outcome === undefined && presses === 0) throw this.#guard.timedOut();
      if (outcome === undefined) {
        throw new Refusal('conflict', 'Ctrl+U did not empty the composer. Clear what is left in the terminal.');
      }
      const { frames } = this.#target;
      // Joining an emptied line to the one above may change no text, so a repaint is all that is waited for.
      await this.#waitFor(() => this.#target.frames > frames);
    }
  }

  /** Presses the key at the first safe moment, and says whether it was still needed then. */
  async #press(key: string, isNeedless = (): boolean => false, { unsettles = true } = {}): Promise<boolean> {
    const { provider, tracker } = this.#target;
    const pressed = await this.#guard.whenSafe(this.#deadline, () => {
      if (isNeedless()) return false;
      this.#guard.refuseIfAny(menus({ isAgent: provider.isAgent, reading: tracker.reading }));
      return this.#write(key, unsettles) || undefined;
    });
    if (pressed === undefined) throw this.#guard.timedOut();
    return pressed;
  }

  /** Only for use inside `Guard.whenSafe`. */
  #write(key: string, unsettles = true): boolean {
    if (!this.#guard.write(key)) return false;
    this.pressedAt = this.#target.clock.now();
    if (unsettles) this.#target.tracker.keyPressed(this.pressedAt);
    // A repaint may have another cause, so it does not end the fence's wait for this key.
    void fenceBehindKey(this.#target);
    return true;
  }

  async #waitFor(effect: () => boolean): Promise<void> {
    const { lock, clock } = this.#target;
    await lock.until(Math.min(this.#deadline, clock.now() + EFFECT_MS), () => effect() || undefined);
  }
}
