/** Direct prompts that carry a `client_request_id`. Sending one again, even after a restart, never pastes it again. */
import { z } from 'zod';
import { type PromptRequest, SubmissionView } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import { describeSubmission } from '../../shared/wording.ts';
import type { Pane } from '../agents/pane.ts';
import { type Caller, fingerprintOf, identityOf } from '../rights/caller.ts';
import { type Collection, unattended } from '../store/collection.ts';
import type { Store } from '../store/store.ts';

const KEPT = 1000;

const Receipt = z.object({
  /** The pane, the caller and the caller's id for the request. */
  id: z.string(),
  fingerprint: z.string(),
  /** As last known. Null from just before the attempt until its end, so after a crash nothing is known. */
  submission: SubmissionView.nullable(),
});
type Receipt = z.infer<typeof Receipt>;

export class Receipts {
  readonly #stored: Collection<Receipt>;
  readonly #attempts = new Map<string, Promise<SubmissionView>>();

  constructor(store: Store) {
    this.#stored = store.collection('prompt_receipts', Receipt);
  }

  async prompt(pane: Pane, request: PromptRequest, caller: Caller): Promise<SubmissionView> {
    const key = request.client_request_id;
    if (key === undefined) return pane.prompt(request, caller);
    const id = JSON.stringify([pane.id, identityOf(caller), key]);
    const fingerprint = fingerprintOf(request.prompt);
    const receipt = this.#stored.get(id);
    if (receipt && receipt.fingerprint !== fingerprint) {
      throw new Refusal('conflict', `The client_request_id "${key}" belongs to a different prompt.`);
    }
    const attempt =
      this.#attempts.get(id) ??
      this.#attempt(
        pane,
        request,
        caller,
        receipt ?? this.#stored.put({ id, fingerprint, submission: null }),
        !receipt,
      ).finally(() => this.#attempts.delete(id));
    this.#attempts.set(id, attempt);
    return attempt;
  }

  async #attempt(
    pane: Pane,
    request: PromptRequest,
    caller: Caller,
    receipt: Receipt,
    isNew: boolean,
  ): Promise<SubmissionView> {
    const earlier = receipt.submission;
    const fate = earlier && pane.fateOf(earlier.id);
    if (earlier && fate?.state === 'parked') {
      return pane.resume(caller, request.admission_policy).finally(() => this.#note(pane, receipt, earlier.id));
    }
    if (!isNew && !fate?.lost)
      return repeated(earlier && { id: earlier.id, state: fate?.state ?? earlier.state }, pane.name);

    if (!isNew) this.#stored.put({ ...receipt, submission: null });
    let submissionId: string | undefined;
    try {
      const submission = await pane.prompt(request, caller);
      submissionId = submission.id;
      return submission;
    } catch (error) {
      if (error instanceof Refusal) submissionId = error.details.submission_id;
      throw error;
    } finally {
      this.#note(pane, receipt, submissionId);
    }
  }

  /** A prompt that was refused before its paste leaves no receipt, so that the same request may be tried again. */
  #note(pane: Pane, receipt: Receipt, submissionId: string | undefined): void {
    unattended(() => {
      if (submissionId === undefined) return this.#stored.delete(receipt.id);
      const state = pane.fateOf(submissionId)?.state ?? 'unconfirmed';
      this.#stored.note({ ...receipt, submission: { id: submissionId, state } });
      for (const { id } of this.#stored.all().slice(0, -KEPT)) this.#stored.delete(id);
    });
  }
}

/** What the caller is told of a prompt that went in before, or may have. */
function repeated(submission: SubmissionView | null, agent: string): SubmissionView {
  if (submission?.state === 'confirmed' || submission?.state === 'unconfirmed') return submission;
  const outcome =
    submission && submission.state !== 'parked'
      ? describeSubmission(submission.state, agent)
      : 'The pane has been restarted since, and it may or may not have arrived.';
  throw new Refusal('conflict', `This prompt was sent before. ${outcome}`, { submission_id: submission?.id });
}
