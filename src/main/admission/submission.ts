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
import type { AdmissionPolicy, SubmissionState, SubmissionView } from '../../shared/prompts.ts';
import type { ParkReason } from '../../shared/state.ts';
import { type Composer, squash } from '../providers/reading.ts';
import { askAgainAt, isReading } from './guard.ts';
import { echoes, type Prompt } from './prompt.ts';
import type { Target } from './target.ts';

/** How long the screen gets to catch up before the absence of our text means anything. */
const GRACE_MS = 1500;
/** A prompt hook can come a little before its queue row is drawn. */
const ROW_LAG_MS = 500;
/** An agent that draws nothing may only be slow. After this long, the text that it still shows is parked. */
const SILENCE_MS = 10_000;
const MAX_CLEARINGS = 2;

/** How things stood when the submit key was written. Only what has changed since then is evidence of the prompt. */
interface Entry {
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
  | { readonly name: 'entered'; readonly entry: Entry; repliedAt: number | null }
  /** It waits in the agent's own queue, beside this draft. */
  | { readonly name: 'queued'; readonly entry: Entry; draft: string | undefined }
  /** The agent has it. `turn` is the likeliest to answer it. Until `watchUntil`, its text may yet come back. */
  | { readonly name: 'taken'; readonly entry: Entry; readonly from: Dequeue | null; turn: number; watchUntil: number }
  /** Its turn was refused or interrupted, and the agent put the text back, where it is in everybody's way. */
  | { readonly name: 'returned'; readonly taken: In<'taken'> }
  /** `entry` is set if an Enter seemed to do nothing. `emptyUntil` is when an empty composer will mean that it has gone. */
  | {
      readonly name: 'parked';
      readonly reason: ParkReason;
      readonly keys: number;
      readonly entry: Entry | null;
      emptyUntil: number;
    }
  /** The agent read the paste and never showed it. */
  | { readonly name: 'missing' }
  | { readonly name: 'over'; readonly state: SubmissionState };

/** The draft and the count of keys when its row left the agent's queue. */
interface Dequeue {
  readonly draft: string | undefined;
  readonly keys: number;
}

type In<Name> = Extract<Stage, { name: Name }>;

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

export class Submission {
  readonly id = newId('sub');
  readonly prompt: Prompt;
  /** There has been no composer to watch it in. */
  blind: boolean;
  readonly #target: Target;
  readonly #frameAtPaste: Target['frame'];
  #stage: Stage = { name: 'pasted' };
  /** The count of keys when the text last was ours alone: at its paste, or when the agent handed it back. */
  #keysAtPaste: number;
  /** What was seen after the paste that would account for its going: the text itself, or a dialog that could swallow it. */
  #seen: 'nothing' | 'dialog' | 'text' = 'nothing';
  /** What the composer made of the text, where that is not the text itself. */
  #drawnAs: string | null = null;
  #bound = false;
  #clearings = 0;
  /** How many of the prompt's pastes have been written. */
  pasted = 1;
  /** How many submit keys have been written for it. */
  enters = 0;
  /** The composer has been seen without our text since the Enter. */
  left = false;
  /** A later prompt has been pasted, so a new turn is no longer proof of this one. */
  overtaken = false;
  /** A discard has been asked for. Even if that is cut short, the text's going is no loss. */
  unwanted = false;

  constructor(prompt: Prompt, target: Target, blind: boolean) {
    this.prompt = prompt;
    this.#target = target;
    this.blind = blind;
    this.#frameAtPaste = target.frame;
    this.#keysAtPaste = this.#keys;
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

  /** The agent's prompt hook has named it, so another Enter could only send it twice. */
  get heard(): boolean {
    return Boolean(this.#entry?.heard);
  }

  /** A screen that no rule reads shows the text. */
  get echoed(): boolean {
    return echoes(this.prompt.pastes[this.pasted - 1] ?? '', this.#frameAtPaste, this.#target.frame);
  }

  /** What became of the text, if it is not in the composer though the agent has read its input and got no Enter from us. */
  get absence(): 'taken_over' | 'missing' | 'lost' {
    if (this.#touched) return 'taken_over';
    return this.#seen === 'nothing' ? 'missing' : 'lost';
  }

  /** The next moment at which time alone may move it on. */
  get nextDeadline(): number {
    const stage = this.#stage;
    if (stage.name === 'entered') return (stage.repliedAt ?? Infinity) + SILENCE_MS;
    return stage.name === 'taken' ? stage.watchUntil : stage.name === 'parked' ? stage.emptyUntil : Infinity;
  }

  /** The composer holds what has been pasted, and nothing else. */
  fills(composer: Composer): boolean {
    return this.prompt.fills(composer, this.pasted) || squash(composer.text) === this.#drawnAs;
  }

  /** Clearing this composer would cost nobody a draft. Text that was never recognised is ours while no key follows it. */
  owns(composer: Composer): boolean {
    const isUnrecognised = this.parkedFor === 'paste_not_seen' && this.#seen === 'nothing' && !this.#touched;
    return isUnrecognised || this.fills(composer) || this.prompt.remainsIn(composer);
  }

  /** Its Enter has just been written. */
  entered(now: number): void {
    const { tracker, frames } = this.#target;
    this.enters++;
    this.unwanted = false;
    if (this.#stage.name !== 'entered') {
      const { queued, transcript } = tracker.reading;
      const { turn, surface } = tracker.state(now);
      const ready = turn.phase === 'ready' && surface.pending_input !== 'yes' && tracker.turns.open === null;
      const rows = this.prompt.rowsIn(queued);
      const entry = { rows, transcript, turns: tracker.turns.count, frames, keys: this.#keys, ready, heard: null };
      this.left = false;
      const expected = this.prompt.isCommand ? 'command' : turn.phase === 'ready' ? 'turn' : 'pending_input';
      if (!this.blind) tracker.expect(expected);
      this.#become({ name: 'entered', entry, repliedAt: null });
    }
    tracker.keyed(now);
  }

  /** What the caller is told once the wait for a confirmation is over. */
  reply(now: number): SubmissionView {
    if (this.#stage.name === 'entered') this.#stage.repliedAt = now;
    return { id: this.id, state: this.state === 'confirmed' ? 'confirmed' : 'unconfirmed' };
  }

  park(reason: ParkReason): void {
    const entry = reason === 'handed_back' ? null : this.#entry;
    if (this.#stage.name === 'entered') this.#target.tracker.endExpectation(-Infinity);
    this.#become({ name: 'parked', reason, keys: this.#keys, entry, emptyUntil: Infinity });
  }

  /** Its returned text was cleared, or was found gone. That may have been an old frame, with the real return to come. */
  cleared(now: number): void {
    if (this.#stage.name !== 'returned') return;
    if (++this.#clearings < MAX_CLEARINGS) this.#become({ ...this.#stage.taken, watchUntil: now + GRACE_MS });
    else this.end('confirmed');
  }

  end(state: SubmissionState): void {
    this.#become({ name: 'over', state });
  }

  /** The program has ended, and its composer and its queue with it. */
  close(): void {
    const { name } = this.#stage;
    if (name === 'taken' || name === 'returned') this.end('confirmed');
    else if (this.#entry) this.end('unconfirmed');
    else if (this.#touched) this.end('taken_over');
    else if (name !== 'over') this.#lose();
  }

  /** Takes a prompt hook as its own if it can be. `began` says that the hook began a turn. */
  claim(text: string, began: boolean): boolean {
    const entry = this.#entry;
    // An agent may name a prompt as it joins its queue, and again as it leaves.
    const isDue = !entry?.heard || (this.#stage.name === 'queued' && began && !entry.heard.began);
    if (!entry || !isDue || !this.prompt.wasHeardAs(text)) return false;
    entry.heard = { turn: this.#target.tracker.turns.openOrNext, began };
    return true;
  }

  /** `anotherIsPasting` says that whatever is in the composer belongs to a later submission. */
  observe(now: number, anotherIsPasting: boolean): void {
    const { composer } = this.#target.tracker.reading;
    if (composer) this.blind = false;
    const isFresh = this.#entry === null && !this.#touched && this.pasted === this.prompt.pastes.length;
    if (composer && isFresh && !this.fills(composer) && this.prompt.mayFill(composer))
      this.#drawnAs = squash(composer.text);
    if (this.#seen !== 'text' && ['alone', 'mixed'].includes(this.#contents)) this.#seen = 'text';
    else if (this.#seen === 'nothing' && this.#target.decisions.pending.length > 0) this.#seen = 'dialog';

    // One sighting can take it through several stages.
    for (let stage: Stage | null = null; stage !== this.#stage; ) {
      stage = this.#stage;
      if (stage.name === 'entered') this.#observeEntered(stage, now);
      else if (stage.name === 'queued') this.#observeQueued(stage, now, anotherIsPasting);
      else if (stage.name === 'taken') this.#observeTaken(stage, now, anotherIsPasting);
      else if (stage.name === 'parked') this.#observeParked(stage, now);
      else if (stage.name === 'missing') this.#observeMissing();
    }
  }

  get #keys(): number {
    return this.#target.keystrokes + this.#target.sentKeys;
  }

  /** Somebody has pressed a key since the paste, and that may have been Enter. */
  get #touched(): boolean {
    return this.#keys !== this.#keysAtPaste;
  }

  get #entry(): Entry | null {
    return 'entry' in this.#stage ? this.#stage.entry : null;
  }

  get #contents(): Contents {
    const { composer } = this.#target.tracker.reading;
    if (!composer) return 'out_of_view';
    if (this.fills(composer)) return 'alone';
    return this.prompt.isIn(composer) ? 'mixed' : composer.text === '' ? 'nothing' : 'other';
  }

  #observeEntered({ entry, repliedAt }: In<'entered'>, now: number): void {
    const contents = this.#contents;
    if (contents === 'nothing' || contents === 'other') this.left = true;
    const replied = repliedAt !== null;
    // A refused prompt can be back in the composer before any frame has shown it gone.
    const gone = this.left || contents === 'out_of_view' || this.#cameToNothing(entry) || (replied && this.heard);
    if (gone && this.#wasTaken(entry)) return void this.#confirm(entry, now);
    const ignored = this.#target.frames > entry.frames || now >= this.nextDeadline;
    if (replied && !gone && !this.overtaken && ignored && isReading(this.#target)) this.park('deadline');
  }

  #wasTaken(entry: Entry): boolean {
    const { tracker, provider, frames } = this.#target;
    const { reading, channel, turns } = tracker;
    if (entry.heard || this.prompt.rowsIn(reading.queued) > entry.rows) return true;
    if (this.overtaken || this.#keys !== entry.keys) return false;
    // A shell has nothing to say but its output, and a command may do no more than empty the composer or open a menu.
    if (!provider.isAgent) return frames > entry.frames;
    if (this.prompt.isCommand) return this.left || reading.activity === 'unknown';
    if (this.#cameToNothing(entry) && turns.last.error_class === 'prompt_refused') return true;
    const newTurn =
      turns.count > entry.turns || this.prompt.echoesIn(reading.transcript) > this.prompt.echoesIn(entry.transcript);
    return !channel.active && this.left && newTurn;
  }

  /** The one turn since its Enter has ended, refused or interrupted. */
  #cameToNothing(entry: Entry): boolean {
    const { count, open, last } = this.#target.tracker.turns;
    const stopped = last.error_class === 'prompt_refused' || last.result === 'interrupted';
    return entry.ready && count === entry.turns + 1 && open === null && stopped;
  }

  #confirm(entry: Entry, now: number): void {
    const { tracker, terminal } = this.#target;
    if (!this.prompt.isCommand && !this.overtaken) tracker.endExpectation(now + ROW_LAG_MS);
    this.left = true;
    // An agent erases only the cells that it believes it drew, and the rest would pass for a draft.
    if (this.prompt.mayBeMisdrawn && (this.#drawnAs !== null || tracker.reading.composer?.text)) terminal.redraw();
    const turn = entry.heard?.turn ?? (entry.ready ? entry.turns + 1 : tracker.turns.openOrNext);
    this.#become({ name: 'taken', entry, from: null, turn, watchUntil: this.blind ? now : now + GRACE_MS });
  }

  #observeQueued(stage: In<'queued'>, now: number, anotherIsPasting: boolean): void {
    const { turns, reading } = this.#target.tracker;
    const { entry, draft } = stage;
    const waits = this.prompt.rowsIn(reading.queued) > 0;
    if (waits && !anotherIsPasting) stage.draft = reading.composer?.text ?? draft;
    // A dialog hides the queue.
    if (!entry.heard?.began && (waits || !reading.composer || reading.activity === 'blocked')) return;
    const from = { draft, keys: this.#keys };
    this.#become({ name: 'taken', entry, from, turn: turns.openOrNext, watchUntil: now + GRACE_MS });
  }

  #observeTaken(stage: In<'taken'>, now: number, anotherIsPasting: boolean): void {
    const { tracker } = this.#target;
    const { entry, from } = stage;
    const { composer, queued } = tracker.reading;
    const mayBeQueued = !entry.heard?.began && !this.#bound;
    if (mayBeQueued && this.prompt.rowsIn(queued) > (from ? 0 : entry.rows)) {
      if (!from && entry.ready) this.#target.report({ kind: 'admission_mismatch', submission_id: this.id });
      return void this.#become({ name: 'queued', entry, draft: anotherIsPasting ? '' : composer?.text });
    }
    // Text that was there before, or that the user has put there since, is a draft however much it looks like ours.
    const contents = anotherIsPasting ? 'other' : this.#contents;
    const isBack = contents === 'alone' || contents === 'mixed';
    if (from && isBack && from.keys === this.#keys && composer?.text !== from.draft) return void this.#handBack();

    const overdue = now >= stage.watchUntil;
    // A prompt that was sent into a running turn may still turn up in the queue, and its hook may name a later turn.
    const placed = from ? entry.heard !== null || !tracker.channel.active : entry.ready && !this.#mayYetQueue(entry);
    if (entry.heard?.began) this.#bind(entry.heard.turn);
    else if (placed || overdue) this.#bind(stage.turn);

    const untouched = !this.overtaken && this.#keys === entry.keys;
    if (untouched && contents === 'alone' && this.#cameToNothing(entry))
      return void this.#become({ name: 'returned', taken: stage });
    // A slow hook of the user's can refuse the prompt at any time in its turn.
    const inOwnTurn =
      entry.ready && untouched && tracker.turns.open !== null && tracker.turns.count === entry.turns + 1;
    if (inOwnTurn) stage.watchUntil = Infinity;
    else if (stage.watchUntil === Infinity) stage.watchUntil = now + GRACE_MS;
    else if (overdue) this.end('confirmed');
  }

  /** It was admitted as ready, but its hook began no turn, so the agent may have been at work unseen. */
  #mayYetQueue(entry: Entry): boolean {
    return entry.heard !== null && entry.heard.turn !== entry.turns + 1;
  }

  #bind(turn: number): void {
    if (!this.#bound) this.#target.tracker.bindings.bind(this.id, turn);
    this.#bound = true;
  }

  #handBack(): void {
    this.#target.tracker.bindings.unbind(this.id);
    this.#bound = false;
    this.#keysAtPaste = this.#keys;
    this.park('handed_back');
  }

  #observeParked(stage: In<'parked'>, now: number): void {
    const { tracker, decisions } = this.#target;
    const { entry, keys } = stage;
    const contents = this.#contents;
    const editedSince = this.#keys !== keys;
    const isThere = contents === 'alone' || (contents === 'mixed' && !editedSince);
    if (entry && (!isThere || entry.heard) && this.#wasTaken(entry)) return void this.#confirm(entry, now);
    if (editedSince && (this.blind || (!isThere && contents !== 'out_of_view'))) return void this.end('taken_over');

    const covered =
      contents === 'out_of_view' || tracker.reading.activity === 'blocked' || decisions.pending.length > 0;
    const hasGone = !covered && (contents === 'nothing' || (contents === 'other' && this.#touched));
    if (!hasGone) stage.emptyUntil = Infinity;
    else if (stage.emptyUntil === Infinity || !isReading(this.#target)) stage.emptyUntil = now + GRACE_MS;
    else if (now < stage.emptyUntil) return;
    else if (this.#target.isCurrent()) this.#explainAbsence(entry, now);
    else stage.emptyUntil = askAgainAt(now, now);
  }

  #explainAbsence(entry: Entry | null, now: number): void {
    if (entry) this.#become({ name: 'entered', entry, repliedAt: now });
    else if (this.absence === 'taken_over') this.end('taken_over');
    else if (this.absence === 'missing' && !this.unwanted) this.#become({ name: 'missing' });
    else this.#lose();
  }

  #observeMissing(): void {
    if (this.#touched || this.overtaken) this.end('unconfirmed');
    else if (this.#contents === 'alone') this.park('paste_not_seen');
  }

  #lose(): void {
    this.#become({ name: 'over', state: 'discarded' }, !this.unwanted);
  }

  #become(stage: Stage, lost = false): void {
    const before = this.#stage.name === 'pasted' ? null : this.state;
    this.#stage = stage;
    const { id: submission_id, state, parkedFor: reason } = this;
    if (state !== before) this.#target.report({ kind: 'submission_changed', submission_id, state, reason, lost });
  }
}

/** The submissions to one program that something can still happen to. */
/** Submissions that never got an outcome are given up on beyond this many. */
const MAX_FOLLOWED = 64;

export class Submissions {
  /** Oldest first, each with the policy that admitted it. */
  readonly #followed = new Map<Submission, AdmissionPolicy>();
  /** The submission whose text is being put into the composer. */
  #pasting: Submission | null = null;

  get parked(): Submission | null {
    return this.#followed.keys().find((submission) => submission.state === 'parked') ?? null;
  }

  /** Its text is back in the composer, and of no more use. */
  get returned(): Submission | null {
    return this.#followed.keys().find(({ stage }) => stage === 'returned') ?? null;
  }

  get deadlines(): number[] {
    return Array.from(this.#followed.keys(), ({ nextDeadline }) => nextDeadline);
  }

  policyOf(submission: Submission): AdmissionPolicy | undefined {
    return this.#followed.get(submission);
  }

  /** Its paste has just begun, and the composer is its own until `attemptEnded`. */
  follow(submission: Submission, policy: AdmissionPolicy): void {
    for (const earlier of this.#followed.keys()) earlier.overtaken = true;
    this.#followed.set(submission, policy);
    this.#pasting = submission;
  }

  attemptEnded(): void {
    this.#pasting = null;
  }

  /** One hook is the word on one submission. An agent takes its prompts in order, so the oldest has the first claim. */
  heardPrompt(text: string, beganTurn: boolean): void {
    const followed = [...this.#followed.keys()];
    const stranded = (submission: Submission): boolean => submission.overtaken && submission.state === 'unconfirmed';
    followed
      .sort((a, b) => Number(stranded(a)) - Number(stranded(b)))
      .some((submission) => submission.claim(text, beganTurn));
  }

  observe(now: number): void {
    for (const submission of this.#followed.keys()) {
      submission.observe(now, this.#pasting !== null && this.#pasting !== submission && !this.#pasting.left);
      if (submission.stage === 'over' || this.#followed.size > MAX_FOLLOWED) this.#followed.delete(submission);
    }
  }

  /** The program has ended, and its composer with it. */
  close(): void {
    for (const submission of this.#followed.keys()) submission.close();
    this.#followed.clear();
  }
}
