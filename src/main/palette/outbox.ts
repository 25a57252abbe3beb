/** The palette's prompt, on disk from before it is sent until every recipient has it. It outlives the page. */
import { z } from 'zod';
import { EMPTY_DRAFT, isDelivered, PromptDraft, type Receipt, type SendMode } from '../../shared/palette.ts';
import { PromptRequest } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import { describeFailure, describeSubmission } from '../../shared/wording.ts';
import type { Registry } from '../agents/registry.ts';
import type { Queues } from '../orchestration/queue/queues.ts';
import type { Caller } from '../rights/caller.ts';
import { type Collection, unattended } from '../store/collection.ts';
import type { Store } from '../store/store.ts';

const SavedDraft = PromptDraft.extend({ id: z.literal('draft') });

/** Never rejects: a refusal is a receipt too. */
export type Deliver = (agent: string, text: string, mode: SendMode, caller: Caller) => Promise<Receipt>;

export class Outbox {
  readonly #saved: Collection<z.infer<typeof SavedDraft>>;
  readonly #deliver: Deliver;
  #sending: Promise<unknown> = Promise.resolve();

  constructor(store: Store, deliver: Deliver) {
    this.#saved = store.collection('prompt_draft', SavedDraft);
    this.#deliver = deliver;
  }

  /** Waits for a send that is under way, so that a page reloaded meanwhile learns how it ended. */
  async draft(): Promise<PromptDraft> {
    await this.#sending;
    return PromptDraft.parse(this.#saved.get('draft') ?? EMPTY_DRAFT);
  }

  get text(): string {
    return this.#saved.get('draft')?.text ?? '';
  }

  keep(draft: PromptDraft): void {
    unattended(() => this.#saved.put({ ...draft, id: 'draft' }));
  }

  /** Gives the receipts of this attempt. Only those who refused stay recipients. */
  send(draft: PromptDraft, mode: SendMode, caller: Caller): Promise<Receipt[]> {
    const sending = this.#send(draft, mode, caller);
    this.#sending = sending;
    return sending;
  }

  async #send(draft: PromptDraft, mode: SendMode, caller: Caller): Promise<Receipt[]> {
    // What the next start finds, should the app die now.
    this.keep(after(draft, draft.recipients.map(cutShort)));
    const receipts = await Promise.all(draft.recipients.map((agent) => this.#deliver(agent, draft.text, mode, caller)));
    this.keep(receipts.every(isDelivered) ? EMPTY_DRAFT : after(draft, receipts));
    return receipts;
  }
}

/** Hands the prompt to the pane at once, or to its queue. */
export function deliveryTo(agents: Registry, queues: Queues): Deliver {
  return async (agent, prompt, mode, caller) => {
    const name = agents.find(agent)?.view().title ?? agent;
    try {
      if (mode === 'queue') {
        queues.of(agent).add({ kind: 'submit_prompt', prompt, source: 'queue', caller });
        return { agent, outcome: 'queued', message: `Queued for ${name}.` };
      }
      const { state } = await agents.get(agent).prompt(PromptRequest.parse({ prompt, admission_policy: mode }), caller);
      return {
        agent,
        outcome: state === 'confirmed' ? 'sent' : 'unconfirmed',
        message: describeSubmission(state, name),
      };
    } catch (error) {
      const pasted = error instanceof Refusal && error.details.paste_delivered;
      return { agent, outcome: pasted ? 'parked' : 'refused', message: describeFailure(error, name) };
    }
  };
}

function after(draft: PromptDraft, receipts: Receipt[]): PromptDraft {
  return {
    ...draft,
    recipients: receipts.filter(({ outcome }) => outcome === 'refused').map(({ agent }) => agent),
    receipts: [...draft.receipts.filter(({ agent }) => !draft.recipients.includes(agent)), ...receipts],
  };
}

export function cutShort(agent: string): Receipt {
  return { agent, outcome: 'unconfirmed', message: 'Interlock stopped while sending. Look before you send it again.' };
}
