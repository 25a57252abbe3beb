/** One pasted prompt, followed on screen and through the hooks until it is known what became of it. */
import { newId } from '../../shared/ids.ts';
import type { SubmissionState, SubmissionView } from '../../shared/prompts.ts';
import type { ParkReason } from '../../shared/state.ts';
import type { Composer } from '../providers/reading.ts';
import type { Prompt } from './prompt.ts';
import type { Target } from './target.ts';

/** How long the screen gets to catch up before the absence of our text means anything. */
const GRACE_MS = 1500;
/** A prompt hook can come a little before its queue row is drawn. */
const ROW_LAG_MS = 500;
/** An agent that draws nothing may only be slow. After this long, the text that it still shows is parked. */
const SILENCE_MS = 10_000;

/** What was so when Enter was first written. Only news since then is evidence. */
interface Baseline {
  readonly rows: number;
  readonly transcript: string;
  readonly turns: number;
  readonly frames: number;
  readonly keystrokes: number;
  readonly ready: boolean;
}

/** The composer as it was beside our queue row, and the user's keys up to when that row went. */
interface Queued {
  readonly draft: string | undefined;
  keystrokes: number;
}

type Stage =
  | { readonly name: 'pasted' | 'over' }
  /** `repliedAt` is when the caller was told that it is unconfirmed. */
  | { readonly name: 'entered'; repliedAt: number | null }
  /** Confirmed, but it may yet show up in the agent's queue, and come back from there. */
  | { readonly name: 'taken'; queued: Queued | null; goneSince: number | null }
  | { readonly name: 'parked'; readonly reason: ParkReason; readonly keystrokes: number; goneSince: number | null };

export class Submission {
  readonly id = newId('sub');
  readonly prompt: Prompt;
  /** There has been no composer to watch it in. */
  blind: boolean;
  readonly #target: Target;
  #stage: Stage = { name: 'pasted' };
  #baseline: Baseline | null = null;
  #heard = false;
  state: SubmissionState = 'unconfirmed';
  /** How many of the prompt's pastes have been written. */
  pasted = 1;
  /** The composer has been seen without our text since the Enter. */
  left = false;
  /** A later prompt has been pasted, so a new turn is no longer proof of this one. */
  overtaken = false;

  constructor(prompt: Prompt, target: Target, blind: boolean) {
    this.prompt = prompt;
    this.#target = target;
    this.blind = blind;
  }

  get view(): SubmissionView {
    return { id: this.id, state: this.state };
  }

  get parkedFor(): ParkReason | null {
    return this.#stage.name === 'parked' ? this.#stage.reason : null;
  }

  /** Nothing more can happen to it. */
  get over(): boolean {
    return this.#stage.name === 'over';
  }

  /** What it comes to if the program ends now: text that waits in a composer or a queue is lost with it. */
  get lastWord(): SubmissionState {
    const waiting =
      this.#stage.name === 'taken' ? this.#stage.queued !== null && this.#stage.goneSince === null : !this.#baseline;
    return waiting ? 'discarded' : this.state === 'parked' ? 'unconfirmed' : this.state;
  }

  get nextDeadline(): number {
    if (this.#stage.name === 'entered') return (this.#stage.repliedAt ?? Infinity) + SILENCE_MS;
    return ('goneSince' in this.#stage ? (this.#stage.goneSince ?? Infinity) : Infinity) + GRACE_MS;
  }

  /** Its Enter has just been written. */
  entered(now: number): void {
    const { tracker, frames, keystrokes } = this.#target;
    const { queued, transcript } = tracker.reading;
    const ready = tracker.state(now).turn.phase === 'ready';
    if (this.#stage.name !== 'entered') {
      const rows = this.prompt.rowsIn(queued);
      this.#baseline = { rows, transcript, turns: tracker.turns.count, frames, keystrokes, ready };
      this.#heard = false;
      this.left = false;
      if (!this.blind) tracker.expect(this.prompt.isCommand ? 'command' : ready ? 'turn' : 'pending_input');
      this.#become('unconfirmed', { name: 'entered', repliedAt: null });
    }
    tracker.keyed(now);
  }

  /** What the caller is told once the wait for a confirmation is over. */
  reply(now: number): SubmissionView {
    if (this.#stage.name === 'entered') this.#stage.repliedAt = now;
    return { id: this.id, state: this.state === 'confirmed' ? 'confirmed' : 'unconfirmed' };
  }

  /** The composer holds what has been pasted, and nothing else. */
  fills(composer: Composer): boolean {
    return this.prompt.fills(composer, this.pasted);
  }

  park(reason: ParkReason): void {
    if (this.#stage.name === 'entered') this.#target.tracker.endExpectation(-Infinity);
    this.#become('parked', { name: 'parked', reason, keystrokes: this.#target.keystrokes, goneSince: null });
  }

  end(state: SubmissionState, { chosen = false } = {}): void {
    this.#become(state, { name: 'over' }, state === 'discarded' && !chosen);
  }

  /** Takes a prompt hook as its own if it can be. */
  claim(text: string): boolean {
    if (this.#heard || !this.#baseline || !this.prompt.wasHeardAs(text)) return false;
    this.#heard = true;
    return true;
  }

  /** `composerIsLent` says that the text in the composer is another submission's. */
  observe(now: number, composerIsLent: boolean): void {
    const stage = this.#stage;
    if (this.#target.tracker.reading.composer) this.blind = false;
    if (stage.name === 'parked') this.#observeParked(stage, now);
    else if (stage.name === 'entered') this.#observeEntered(stage, now);
    if (this.#stage.name === 'taken' && !composerIsLent) this.#observeTaken(this.#stage, now);
  }

  #observeEntered({ repliedAt }: Extract<Stage, { name: 'entered' }>, now: number): void {
    const { composer } = this.#target.tracker.reading;
    if (composer && !this.prompt.isIn(composer)) this.left = true;
    const ignored = this.#target.frames > (this.#baseline?.frames ?? Infinity) || now >= this.nextDeadline;
    if ((this.left || !composer) && this.#wasTaken()) this.#confirm(now);
    else if (repliedAt !== null && composer && !this.left && ignored) this.park('deadline');
  }

  #wasTaken(): boolean {
    const { tracker, provider, frames, keystrokes } = this.#target;
    const { reading, channel, turns } = tracker;
    const before = this.#baseline;
    if (!before) return false;
    if (this.#heard || this.prompt.rowsIn(reading.queued) > before.rows) return true;
    if (this.overtaken || keystrokes !== before.keystrokes) return false;
    // A shell has nothing to say but its output, and a command may do no more than empty the composer or open a menu.
    if (!provider.isAgent) return frames > before.frames;
    if (this.prompt.isCommand) return this.left || reading.activity === 'unknown';
    const newTurn =
      turns.count > before.turns || this.prompt.echoesIn(reading.transcript) > this.prompt.echoesIn(before.transcript);
    return !channel.active && this.left && newTurn;
  }

  #confirm(now: number): void {
    if (!this.prompt.isCommand && !this.overtaken) this.#target.tracker.endExpectation(now + ROW_LAG_MS);
    this.left = true;
    this.#become('confirmed', this.blind ? { name: 'over' } : { name: 'taken', queued: null, goneSince: now });
  }

  #observeTaken(stage: Extract<Stage, { name: 'taken' }>, now: number): void {
    const { keystrokes, tracker } = this.#target;
    const { composer, queued, activity } = tracker.reading;
    if (this.prompt.rowsIn(queued) > (stage.queued ? 0 : (this.#baseline?.rows ?? 0))) {
      if (!stage.queued && this.#baseline?.ready)
        this.#target.report({ kind: 'admission_mismatch', submission_id: this.id });
      stage.queued = { draft: composer?.text ?? stage.queued?.draft, keystrokes };
      stage.goneSince = null;
      return;
    }
    if (stage.queued && stage.goneSince === null) {
      if (!composer || activity === 'blocked') return;
      stage.queued.keystrokes = keystrokes;
    }
    stage.goneSince ??= now;
    // Text that was there before, or that the user has put there since, is a draft however much it looks like ours.
    const appeared = stage.queued?.keystrokes === keystrokes && composer?.text !== stage.queued.draft;
    if (appeared && composer && this.prompt.isIn(composer)) {
      this.#baseline = null;
      this.park('handed_back');
    } else if (now >= this.nextDeadline) {
      this.end('confirmed');
    }
  }

  #observeParked(stage: Extract<Stage, { name: 'parked' }>, now: number): void {
    const { tracker, decisions, writer, keystrokes } = this.#target;
    const { composer, activity } = tracker.reading;
    const touched = keystrokes !== stage.keystrokes;
    const ours = composer !== null && (this.fills(composer) || (!touched && this.prompt.isIn(composer)));
    const hidden = !composer || activity === 'blocked' || decisions.pending.length > 0;

    if (!ours && !touched && this.#wasTaken()) this.#confirm(now);
    else if (touched && (this.blind || (!ours && composer !== null))) this.end('taken_over');
    else if (ours || hidden || !writer.idle || composer.text !== '') stage.goneSince = null;
    else {
      stage.goneSince ??= now;
      if (now < this.nextDeadline) return;
      // A dialog swallowed the paste, or an Enter that seemed to do nothing was read after all.
      if (this.#baseline) this.#become('unconfirmed', { name: 'entered', repliedAt: now });
      else this.end('discarded');
    }
  }

  #become(state: SubmissionState, stage: Stage, lost = false): void {
    const changed = state !== this.state || this.#stage.name === 'pasted';
    this.state = state;
    this.#stage = stage;
    if (changed)
      this.#target.report({ kind: 'submission_changed', submission_id: this.id, state, reason: this.parkedFor, lost });
  }
}
