/** A call that is repeated under its `client_request_id` gets what the first one got, and nothing is done twice. */
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { type PromptRequest, SubmissionView } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import { describeSubmission } from '../../shared/wording.ts';
import { DIRECT, type Pane } from '../agents/pane.ts';
import type { Caller } from '../rights/caller.ts';
import { type Collection, unattended } from '../store/collection.ts';
import type { Store } from '../store/store.ts';

const KEPT = 1000;

/** A queued request or a task. */
interface Repeatable {
  readonly id: string;
  readonly caller: Caller;
  readonly client_request_id?: string | null;
  readonly fingerprint?: string;
}

/** Tells a repeated call from a different one under the same id. */
export function fingerprintOf(call: unknown): string {
  return createHash('sha256').update(JSON.stringify(call)).digest('hex');
}

/** What the same caller has already made under this call's id. `what` names its kind, as in "task". */
export function madeBefore<Made extends Repeatable>(
  made: readonly Made[],
  { caller, client_request_id: key, fingerprint }: Omit<Repeatable, 'id'>,
  what: string,
): Made | undefined {
  if (!key) return undefined;
  const first = made.find((old) => old.client_request_id === key && identityOf(old.caller) === identityOf(caller));
  if (!first || first.fingerprint === fingerprint) return first;
  throw new Refusal('conflict', `The client_request_id "${key}" belongs to ${first.id}, which is a different ${what}.`);
}

/** Each caller has ids of its own. The window and the gateway's token are one operator. */
function identityOf(caller: Caller): string {
  return caller.role === 'pane' ? caller.paneId : caller.role;
}

const SentPrompt = z.object({
  /** The pane, the caller and the caller's id for the request. */
  id: z.string(),
  fingerprint: z.string(),
  /** As last known. Null from just before the attempt until its paste, so after a crash then nothing is known. */
  submission: SubmissionView.nullable(),
});
type SentPrompt = z.infer<typeof SentPrompt>;

/** A prompt that is sent at once leaves no other record, so one with an id is noted here, to outlast a restart. */
export class DirectPrompts {
  readonly #store: Store;
  readonly #stored: Collection<SentPrompt>;
  readonly #attempts = new Map<string, Promise<SubmissionView>>();

  constructor(store: Store) {
    this.#store = store;
    this.#stored = store.collection('prompt_receipts', SentPrompt);
  }

  has(pane: Pane, key: string | undefined, caller: Caller): boolean {
    return key !== undefined && this.#stored.get(idOf(pane, caller, key)) !== undefined;
  }

  async send(pane: Pane, request: PromptRequest, caller: Caller): Promise<SubmissionView> {
    const key = request.client_request_id;
    if (key === undefined) return pane.prompt(request, caller);
    const id = idOf(pane, caller, key);
    const fingerprint = fingerprintOf(request.prompt);
    const sent = this.#stored.get(id);
    if (sent && sent.fingerprint !== fingerprint) {
      throw new Refusal('conflict', `The client_request_id "${key}" belongs to a different prompt.`);
    }
    const attempt =
      this.#attempts.get(id) ??
      (sent
        ? this.#repeat(pane, request, caller, sent)
        : this.#attempt(pane, request, caller, { id, fingerprint, submission: null })
      ).finally(() => this.#attempts.delete(id));
    this.#attempts.set(id, attempt);
    return attempt;
  }

  async #repeat(pane: Pane, request: PromptRequest, caller: Caller, sent: SentPrompt): Promise<SubmissionView> {
    const earlier = sent.submission;
    // The last core may have been cut off in the middle of it.
    if (earlier && pane.fateOf(earlier.id)?.state === 'unconfirmed') await pane.idle();
    const fate = earlier && pane.fateOf(earlier.id);
    if (earlier && fate?.state === 'parked') {
      return pane.resume(caller, request.admission_policy).finally(() => this.#note(pane, sent, earlier.id));
    }
    if (fate?.lost) return this.#attempt(pane, request, caller, sent);
    return repeated(earlier && { id: earlier.id, state: fate?.state ?? earlier.state }, pane.name);
  }

  async #attempt(pane: Pane, request: PromptRequest, caller: Caller, sent: SentPrompt): Promise<SubmissionView> {
    this.#store.transaction(() => {
      this.#stored.put({ ...sent, submission: null });
      for (const { id } of this.#stored.all().slice(0, -KEPT)) this.#stored.delete(id);
    });
    let submissionId: string | undefined;
    const pasted = (id: string): void => this.#store.news.afterwards(() => this.#note(pane, sent, id));
    try {
      const submission = await pane.prompt(request, caller, { ...DIRECT, pasted });
      submissionId = submission.id;
      return submission;
    } catch (error) {
      if (error instanceof Refusal) submissionId = error.details.submission_id;
      throw error;
    } finally {
      this.#note(pane, sent, submissionId);
    }
  }

  /** A prompt that was refused before its paste is forgotten, so that the same request may be tried again. */
  #note(pane: Pane, sent: SentPrompt, submissionId: string | undefined): void {
    unattended(() => {
      if (submissionId === undefined) return this.#stored.delete(sent.id);
      const state = pane.fateOf(submissionId)?.state ?? 'unconfirmed';
      this.#stored.note({ ...sent, submission: { id: submissionId, state } });
    });
  }
}

function idOf(pane: Pane, caller: Caller, key: string): string {
  return JSON.stringify([pane.id, identityOf(caller), key]);
}

/** The refusal of a prompt that was pasted under the same id before, or may have been. */
export class SentBefore extends Refusal {}

/** What the caller is told of a prompt that went in before, or may have. */
function repeated(submission: SubmissionView | null, agent: string): SubmissionView {
  if (submission?.state === 'confirmed' || submission?.state === 'unconfirmed') return submission;
  const outcome =
    submission && submission.state !== 'parked'
      ? describeSubmission(submission.state, agent)
      : 'Interlock or the pane has been restarted since, and it may or may not have arrived.';
  throw new SentBefore('conflict', `This prompt was sent before. ${outcome}`, { submission_id: submission?.id });
}
