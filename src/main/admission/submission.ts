/**
 * One pasted prompt, followed on screen and through the hooks until it is known what became of it.
 *
 *     pasted ──Enter──▶ entered ──hook──▶ taken ──▶ over
 *        │               ▲   │ └──row──▶ queued ──▶ taken
 *        ▼        resume │   ▼             │          └──▶ returned ──cleared──▶ over
 *      parked ◀──────────┴─────────────────┘ handed back
 *        ├──▶ missing, and back if the text shows after all
 *        └──▶ over: taken over, discarded or lost
 *
 * A prompt is _lost_, and so may be pasted again, only on proof: nobody pressed a key that could have sent it, and the
 * agent was seen to drop it. Time alone makes it `missing`, which nothing sends again unasked.
 */
import { newId } from '../../shared/ids.ts';
import type { SubmissionState, SubmissionView } from '../../shared/prompts.ts';
import type { ParkReason } from '../../shared/state.ts';
import { type Composer, squash } from '../providers/reading.ts';
import { askAgainAt, isReading } from './guard.ts';
import { echoes, Prompt } from './prompt.ts';
import type { Target } from './target.ts';

/** How long the screen gets to catch up before the absence of our text means anything. */
const GRACE_MS = 1500;
/** A prompt hook can come a little before its queue row is drawn. */
const ROW_LAG_MS = 500;
/** An agent that draws nothing may only be slow. After this long, the text that it still shows is parked. */
const SILENCE_MS = 10_000;
const MAX_CLEARINGS = 2;

/** How things stood when the submit key was written. Only what has changed since then is evidence of the prompt. */
interface AtEnter {
  readonly rows: number;
  readonly transcript: string;
  readonly turns: number;
  readonly frames: number;
  readonly keys: number;
  /** No turn was running or due, so the next one is this prompt's. */
  readonly ready: boolean;
  /** The number of the turn that ran when its prompt hook came, and whether that hook began it. */
  heard: { readonly turn: number; readonly began: boolean } | null;
}

type Stage =
  /** The text has been written, and its attempt is waiting to press Enter. */
  | { readonly name: 'pasted' }
  /** `repliedAt` is when the caller was told that it is unconfirmed. */
  | { readonly name: 'entered'; readonly atEnter: AtEnter; repliedAt: number | null }
  /** The prompt waits in the agent's own queue. `draft` is what the composer held meanwhile. */
  | { readonly name: 'queued'; readonly atEnter: AtEnter; draft: string | undefined }
  /** The agent has the prompt. `turn` is the likeliest to answer it. Until `watchUntil`, the text may yet come back. */
  | {
      readonly name: 'taken';
      readonly atEnter: AtEnter;
      readonly atDequeue: AtDequeue | null;
      turn: number;
      watchUntil: number;
    }
  /** The prompt's turn was refused or interrupted, and the agent put the text back, where it blocks later prompts. */
  | { readonly name: 'returned'; readonly taken: StageNamed<'taken'> }
  /**
   * The text sits in the composer, unsent. `atEnter` is set if an Enter seemed to do nothing. If the composer stays
   * empty until `emptyUntil`, the text counts as gone.
   */
  | {
      readonly name: 'parked';
      readonly reason: ParkReason;
      readonly keys: number;
      readonly atEnter: AtEnter | null;
      emptyUntil: number;
    }
  /** The agent read the paste and never showed it. */
  | { readonly name: 'missing' }
  | { readonly name: 'over'; readonly state: SubmissionState };

/** The draft and the count of keys when the prompt's row left the agent's queue. */
interface AtDequeue {
  readonly draft: string | undefined;
  readonly keys: number;
}

type StageNamed<Name> = Extract<Stage, { name: Name }>;

/** What the composer holds: our text `alone`, `mixed` with more, some `other` text, or `nothing`. */
type Contents = 'alone' | 'mixed' | 'other' | 'nothing' | 'out_of_view';

const STATES: Record<Exclude<Stage['name'], 'over'>, SubmissionState> = {
  pasted: 'unconfirmed',
  entered: 'unconfirmed',
  missing: 'unconfirmed',
  queued: 'confirmed',
  taken: 'confirmed',
  returned: 'confirmed',
  parked: 'parked',
};

/** What the next core needs to follow a submission. */
export type SavedSubmission = Pick<
  Submission,
  'id' | 'noComposerSeen' | 'pastesWritten' | 'entersWritten' | 'leftComposer' | 'superseded' | 'discardRequested'
> & {
  readonly order: Prompt['order'];
  readonly stage: Stage;
  readonly drawnAs: string | null;
  readonly bound: boolean;
};

export class Submission {
  readonly id: string = newId('sub');
  readonly prompt: Prompt;
  /** The text was pasted into a screen that no rule reads, and no composer has shown since. */
  noComposerSeen: boolean;
  readonly #target: Target;
  readonly #frameAtPaste: Target['frame'];
  #stage: Stage = { name: 'pasted' };
  /** The count of keys when the text last was ours alone: at its paste, or when the agent handed it back. */
  #keysAtPaste: number;
  /** What was seen since the paste that would explain an empty composer: the text, or a dialog that could swallow it. */
  #seen: 'nothing' | 'dialog' | 'text' = 'nothing';
  /** What the composer made of the text, where that is not the text itself. */
  #drawnAs: string | null = null;
  #bound = false;
  #clearings = 0;
  /** How many of the prompt's pastes have been written. */
  pastesWritten = 1;
  /** How many submit keys have been written for it. */
  entersWritten = 0;
  /** The composer has been seen without our text since the Enter. */
  leftComposer = false;
  /** A later prompt has been pasted, so a new turn is no longer proof of this one. */
  superseded = false;
  /** A discard has been asked for. Even if that is cut short, the text is not reported as lost when it goes. */
  discardRequested = false;

  constructor(prompt: Prompt, target: Target, noComposerSeen: boolean) {
    this.prompt = prompt;
    this.#target = target;
    this.noComposerSeen = noComposerSeen;
    this.#frameAtPaste = target.frame;
    this.#keysAtPaste = this.#keyCount;
  }

  /** The last core may have written a key that it did not live to note, so this submission is never proven lost. */
  static restore({ order, stage, drawnAs, bound, ...fields }: SavedSubmission, target: Target): Submission {
    const prompt = new Prompt(order.written, target.provider, order.caller);
    const submission = Object.assign(new Submission(prompt, target, fields.noComposerSeen), fields);
    submission.#stage = stage;
    submission.#drawnAs = drawnAs;
    submission.#bound = bound;
    submission.#keysAtPaste = -1;
    return submission;
  }

  get saved(): SavedSubmission {
    const { id, noComposerSeen, pastesWritten, entersWritten, leftComposer, superseded, discardRequested } = this;
    return {
      ...{ id, noComposerSeen, pastesWritten, entersWritten, leftComposer, superseded, discardRequested },
      ...{ order: this.prompt.order, stage: this.#stage, drawnAs: this.#drawnAs, bound: this.#bound },
    };
  }

  /** Its caller has not been told how it went. */
  get isInFlight(): boolean {
    return this.#stage.name === 'pasted' || (this.#stage.name === 'entered' && this.#stage.repliedAt === null);
  }

  get stage(): Stage['name'] {
    return this.#stage.name;
  }

  get state(): SubmissionState {
    return this.#stage.name === 'over' ? this.#stage.state : STATES[this.#stage.name];
  }

  get view(): SubmissionView {
    return { id: this.id, state: this.state };
  }

  get parkedFor(): ParkReason | null {
    return this.#stage.name === 'parked' ? this.#stage.reason : null;
  }

  /** The agent's prompt hook has named this prompt, so another Enter could only send it twice. */
  get heard(): boolean {
    return Boolean(this.#atEnter?.heard);
  }

  /** A screen that no rule reads shows the text. */
  get echoed(): boolean {
    return echoes(this.prompt.pastes[this.pastesWritten - 1] ?? '', this.#frameAtPaste, this.#target.frame);
  }

  /** What became of the text, if it is not in the composer though the agent has read its input and got no Enter from us. */
  get absence(): 'taken_over' | 'missing' | 'lost' {
    if (this.#hadKeySincePaste) return 'taken_over';
    return this.#seen === 'nothing' ? 'missing' : 'lost';
  }

  /** The next moment at which time alone may change the stage. */
  get nextDeadline(): number {
    const stage = this.#stage;
    if (stage.name === 'entered') return (stage.repliedAt ?? Infinity) + SILENCE_MS;
    return stage.name === 'taken' ? stage.watchUntil : stage.name === 'parked' ? stage.emptyUntil : Infinity;
  }

  /** The composer holds what has been pasted, and nothing else. */
  fills(composer: Composer): boolean {
    return this.prompt.fills(composer, this.pastesWritten) || squash(composer.text) === this.#drawnAs;
  }

  /** Clearing this composer would cost nobody a draft. Text that was never recognised is ours while no key follows it. */
  owns(composer: Composer): boolean {
    const isUnrecognised = this.parkedFor === 'paste_not_seen' && this.#seen === 'nothing' && !this.#hadKeySincePaste;
    return isUnrecognised || this.fills(composer) || this.prompt.remainsIn(composer);
  }

  /** Its Enter has just been written. */
  entered(now: number): void {
    const { tracker, frames } = this.#target;
    this.entersWritten++;
    this.discardRequested = false;
    if (this.#stage.name !== 'entered') {
      const { queued, transcript } = tracker.reading;
      const { turn, surface } = tracker.state(now);
      const ready = turn.phase === 'ready' && surface.pending_input !== 'yes' && tracker.turns.open === null;
      const rows = this.prompt.rowsIn(queued);
      const atEnter = {
        rows,
        transcript,
        turns: tracker.turns.count,
        frames,
        keys: this.#keyCount,
        ready,
        heard: null,
      };
      this.leftComposer = false;
      const expected = this.prompt.isCommand ? 'command' : turn.phase === 'ready' ? 'turn' : 'pending_input';
      if (!this.noComposerSeen) tracker.expect(expected);
      this.#become({ name: 'entered', atEnter, repliedAt: null });
    }
    tracker.keyPressed(now);
  }

  /** What the caller is told once the wait for a confirmation is over. */
  reply(now: number): SubmissionView {
    if (this.#stage.name === 'entered') this.#stage.repliedAt = now;
    return { id: this.id, state: this.state === 'confirmed' ? 'confirmed' : 'unconfirmed' };
  }

  park(reason: ParkReason): void {
    const atEnter = reason === 'handed_back' ? null : this.#atEnter;
    if (this.#stage.name === 'entered') this.#target.tracker.dropExpectation();
    this.#become({ name: 'parked', reason, keys: this.#keyCount, atEnter, emptyUntil: Infinity });
  }

  /**
   * The returned text was cleared, or was found gone. The frame that showed it may have been old, with the real return
   * still to come, so it is watched for once more.
   */
  cleared(now: number): void {
    if (this.#stage.name !== 'returned') return;
    if (++this.#clearings < MAX_CLEARINGS) this.#become({ ...this.#stage.taken, watchUntil: now + GRACE_MS });
    else this.end('confirmed');
  }

  /** A paste has been cut short. If the agent does not have this prompt yet, that paste may have been its own. */
  cutShort(): void {
    if (!['pasted', 'parked', 'missing'].includes(this.stage)) return;
    this.#stage = { name: 'over', state: 'unconfirmed' };
    this.#target.report({
      kind: 'submission_changed',
      submission_id: this.id,
      state: this.state,
      reason: 'cut_short',
      lost: false,
    });
  }

  end(state: SubmissionState): void {
    this.#become({ name: 'over', state });
  }

  /** The program has ended, and its composer and its queue with it. */
  close(): void {
    const { name } = this.#stage;
    if (name === 'taken' || name === 'returned') this.end('confirmed');
    else if (this.#atEnter) this.end('unconfirmed');
    else if (this.#hadKeySincePaste) this.end('taken_over');
    else if (name !== 'over') this.#lose();
  }

  /** Says whether a prompt hook is about this submission, and notes it if so. `began` says that the hook began a turn. */
  claim(text: string, began: boolean): boolean {
    const atEnter = this.#atEnter;
    // An agent may name a prompt as it joins its queue, and again as it leaves.
    const isDue = !atEnter?.heard || (this.#stage.name === 'queued' && began && !atEnter.heard.began);
    if (!atEnter || !isDue || !this.prompt.wasHeardAs(text)) return false;
    atEnter.heard = { turn: this.#target.tracker.turns.openOrNext, began };
    return true;
  }

  /** `anotherIsPasting` says that whatever is in the composer belongs to a later submission. */
  observe(now: number, anotherIsPasting: boolean): void {
    const { composer } = this.#target.tracker.reading;
    if (composer) this.noComposerSeen = false;
    const isFresh =
      this.#atEnter === null && !this.#hadKeySincePaste && this.pastesWritten === this.prompt.pastes.length;
    if (composer && isFresh && !this.fills(composer) && this.prompt.mayFill(composer))
      this.#drawnAs = squash(composer.text);
    if (this.#seen !== 'text' && ['alone', 'mixed'].includes(this.#contents)) this.#seen = 'text';
    else if (this.#seen === 'nothing' && this.#target.decisions.pending.length > 0) this.#seen = 'dialog';

    // One reading can take the submission through several stages.
    for (let stage: Stage | null = null; stage !== this.#stage; ) {
      stage = this.#stage;
      if (stage.name === 'entered') this.#observeEntered(stage, now);
      else if (stage.name === 'queued') this.#observeQueued(stage, now, anotherIsPasting);
      else if (stage.name === 'taken') this.#observeTaken(stage, now, anotherIsPasting);
      else if (stage.name === 'parked') this.#observeParked(stage, now);
      else if (stage.name === 'missing') this.#observeMissing();
    }
  }

  get #keyCount(): number {
    return this.#target.keystrokes + this.#target.sentKeys;
  }

  /** Somebody has pressed a key since the paste, and that may have been Enter. */
  get #hadKeySincePaste(): boolean {
    return this.#keyCount !== this.#keysAtPaste;
  }

  get #atEnter(): AtEnter | null {
    return 'atEnter' in this.#stage ? this.#stage.atEnter : null;
  }

  get #contents(): Contents {
    const { composer } = this.#target.tracker.reading;
    if (!composer) return 'out_of_view';
    if (this.fills(composer)) return 'alone';
    return this.prompt.isIn(composer) ? 'mixed' : composer.text === '' ? 'nothing' : 'other';
  }

  #observeEntered({ atEnter, repliedAt }: StageNamed<'entered'>, now: number): void {
    const contents = this.#contents;
    if (contents === 'nothing' || contents === 'other') this.leftComposer = true;
    const replied = repliedAt !== null;
    // A refused prompt can be back in the composer before any frame has shown it gone.
    const gone =
      this.leftComposer || contents === 'out_of_view' || this.#turnWasStopped(atEnter) || (replied && this.heard);
    if (gone && this.#wasTaken(atEnter)) return void this.#confirm(atEnter, now);
    const ignored = this.#target.frames > atEnter.frames || now >= this.nextDeadline;
    if (replied && !gone && !this.superseded && ignored && isReading(this.#target)) this.park('deadline');
  }

  #wasTaken(atEnter: AtEnter): boolean {
    const { tracker, provider, frames } = this.#target;
    const { reading, channel, turns } = tracker;
    if (atEnter.heard || this.prompt.rowsIn(reading.queued) > atEnter.rows) return true;
    if (this.superseded || this.#keyCount !== atEnter.keys) return false;
    if (reading.dialog?.holdsPrompt) return true;
    // A shell has nothing to say but its output, and a command may do no more than empty the composer or open a menu.
    if (!provider.isAgent) return frames > atEnter.frames;
    if (this.prompt.isCommand) return this.leftComposer || reading.activity === 'unknown';
    if (this.#turnWasStopped(atEnter) && turns.last.error_class === 'prompt_refused') return true;
    // A declared agent may put its input box away while it works. It was idle at the Enter, so that work is this prompt's.
    if (provider.declared && !reading.composer && turns.count > atEnter.turns) return true;
    const newTurn =
      turns.count > atEnter.turns ||
      this.prompt.echoesIn(reading.transcript) > this.prompt.echoesIn(atEnter.transcript);
    return !channel.active && this.leftComposer && newTurn;
  }

  /** Exactly one turn has begun since the Enter, and it ended refused or interrupted. */
  #turnWasStopped(atEnter: AtEnter): boolean {
    const { count, open, last } = this.#target.tracker.turns;
    const stopped = last.error_class === 'prompt_refused' || last.result === 'interrupted';
    return atEnter.ready && count === atEnter.turns + 1 && open === null && stopped;
  }

  #confirm(atEnter: AtEnter, now: number): void {
    const { tracker, terminal } = this.#target;
    const isStillExpected = this.prompt.isCommand || tracker.reading.dialog?.holdsPrompt;
    if (!isStillExpected && !this.superseded) tracker.endExpectation(now + ROW_LAG_MS);
    this.leftComposer = true;
    // An agent erases only the cells that it believes it drew, and the rest of the prompt would pass for a draft.
    if (this.prompt.mayBeMisdrawn && (this.#drawnAs !== null || tracker.reading.composer?.text)) terminal.redraw();
    const turn = atEnter.heard?.turn ?? (atEnter.ready ? atEnter.turns + 1 : tracker.turns.openOrNext);
    this.#become({
      name: 'taken',
      atEnter,
      atDequeue: null,
      turn,
      watchUntil: this.noComposerSeen ? now : now + GRACE_MS,
    });
  }

  #observeQueued(stage: StageNamed<'queued'>, now: number, anotherIsPasting: boolean): void {
    const { turns, reading } = this.#target.tracker;
    const { atEnter, draft } = stage;
    const waits = this.prompt.rowsIn(reading.queued) > 0;
    if (waits && !anotherIsPasting) stage.draft = reading.composer?.text ?? draft;
    // A dialog hides the queue.
    if (!atEnter.heard?.began && (waits || !reading.composer || reading.activity === 'blocked')) return;
    const atDequeue = { draft, keys: this.#keyCount };
    this.#become({ name: 'taken', atEnter, atDequeue, turn: turns.openOrNext, watchUntil: now + GRACE_MS });
  }

  #observeTaken(stage: StageNamed<'taken'>, now: number, anotherIsPasting: boolean): void {
    const { tracker } = this.#target;
    const { atEnter, atDequeue } = stage;
    const { composer, queued } = tracker.reading;
    const mayBeQueued = !atEnter.heard?.began && !this.#bound;
    if (mayBeQueued && this.prompt.rowsIn(queued) > (atDequeue ? 0 : atEnter.rows)) {
      if (!atDequeue && atEnter.ready) this.#target.report({ kind: 'admission_mismatch', submission_id: this.id });
      return void this.#become({ name: 'queued', atEnter, draft: anotherIsPasting ? '' : composer?.text });
    }
    // Text that was there before, or that the user has put there since, is a draft however much it looks like ours.
    const contents = anotherIsPasting ? 'other' : this.#contents;
    const isBack = contents === 'alone' || contents === 'mixed';
    if (atDequeue && isBack && atDequeue.keys === this.#keyCount && composer?.text !== atDequeue.draft)
      return void this.#handBack();

    const overdue = now >= stage.watchUntil;
    if (overdue && atDequeue && !atEnter.heard && this.#queueWasDropped()) return void this.end('unconfirmed');
    // A prompt that was sent into a running turn may still turn up in the queue, and its hook may name a later turn.
    const placed = atDequeue
      ? atEnter.heard !== null || !tracker.channel.active
      : atEnter.ready && !this.#mayYetQueue(atEnter);
    if (atEnter.heard?.began) this.#bind(atEnter.heard.turn);
    else if (placed || overdue) this.#bind(stage.turn);

    const untouched = !this.superseded && this.#keyCount === atEnter.keys;
    if (untouched && contents === 'alone' && this.#turnWasStopped(atEnter))
      return void this.#become({ name: 'returned', taken: stage });
    // A slow hook of the user's can refuse the prompt at any time in its turn.
    const inOwnTurn =
      atEnter.ready && untouched && tracker.turns.open !== null && tracker.turns.count === atEnter.turns + 1;
    if (inOwnTurn) stage.watchUntil = Infinity;
    else if (stage.watchUntil === Infinity) stage.watchUntil = now + GRACE_MS;
    else if (overdue) this.end('confirmed');
  }

  #queueWasDropped(): boolean {
    const { provider, tracker } = this.#target;
    const { open, last } = tracker.turns;
    return provider.dropsQueueWhenCancelled === true && open === null && last.result === 'interrupted';
  }

  /** The prompt was admitted as ready, but its hook began no turn, so the agent may have been at work unseen. */
  #mayYetQueue(atEnter: AtEnter): boolean {
    return atEnter.heard !== null && atEnter.heard.turn !== atEnter.turns + 1;
  }

  #bind(turn: number): void {
    if (!this.#bound) this.#target.tracker.bindings.bind(this.id, turn);
    this.#bound = true;
  }

  #handBack(): void {
    this.#target.tracker.bindings.unbind(this.id);
    this.#bound = false;
    this.#keysAtPaste = this.#keyCount;
    this.park('handed_back');
  }

  #observeParked(stage: StageNamed<'parked'>, now: number): void {
    const { tracker, decisions } = this.#target;
    const { atEnter, keys } = stage;
    const contents = this.#contents;
    const editedSince = this.#keyCount !== keys;
    const isThere = contents === 'alone' || (contents === 'mixed' && !editedSince);
    if (atEnter && (!isThere || atEnter.heard) && this.#wasTaken(atEnter)) return void this.#confirm(atEnter, now);
    if (editedSince && (this.noComposerSeen || (!isThere && contents !== 'out_of_view')))
      return void this.end('taken_over');

    const covered =
      contents === 'out_of_view' || tracker.reading.activity === 'blocked' || decisions.pending.length > 0;
    const hasGone = !covered && (contents === 'nothing' || (contents === 'other' && this.#hadKeySincePaste));
    if (!hasGone) stage.emptyUntil = Infinity;
    else if (stage.emptyUntil === Infinity || !isReading(this.#target)) stage.emptyUntil = now + GRACE_MS;
    else if (now < stage.emptyUntil) return;
    else if (this.#target.isCurrent()) this.#explainAbsence(atEnter, now);
    else stage.emptyUntil = askAgainAt(now, now);
  }

  #explainAbsence(atEnter: AtEnter | null, now: number): void {
    if (atEnter) this.#become({ name: 'entered', atEnter, repliedAt: now });
    else if (this.absence === 'taken_over') this.end('taken_over');
    else if (this.absence === 'missing' && !this.discardRequested) this.#become({ name: 'missing' });
    else this.#lose();
  }

  #observeMissing(): void {
    if (this.#hadKeySincePaste || this.superseded) this.end('unconfirmed');
    else if (this.#contents === 'alone') this.park('paste_not_seen');
  }

  #lose(): void {
    this.#become({ name: 'over', state: 'discarded' }, !this.discardRequested);
  }

  #become(stage: Stage, lost = false): void {
    const before = this.#stage.name === 'pasted' ? null : this.state;
    this.#stage = stage;
    const { id: submission_id, state, parkedFor: reason } = this;
    if (state !== before) this.#target.report({ kind: 'submission_changed', submission_id, state, reason, lost });
  }
}
