/** The submissions to one program that something can still happen to. */
import type { AdmissionPolicy } from '../../shared/prompts.ts';
import type { Submission } from './submission.ts';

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
