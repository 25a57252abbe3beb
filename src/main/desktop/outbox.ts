/** The palette's prompt, on disk from before it is sent until every recipient has it. It outlives the page. */
import { z } from 'zod';
import { EMPTY_DRAFT, isDelivered, type Manner, PromptDraft, type Receipt } from '../../shared/palette.ts';
import { type Collection, unattended } from '../store/collection.ts';
import type { Store } from '../store/store.ts';

const SavedDraft = PromptDraft.extend({ id: z.literal('draft') });

/** Never rejects: a refusal is a receipt too. */
export type Deliver = (agent: string, text: string, manner: Manner) => Promise<Receipt>;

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

  keep(draft: PromptDraft): void {
    unattended(() => this.#saved.put({ ...draft, id: 'draft' }));
  }

  /** Gives the receipts of this attempt. Only those who refused stay recipients. */
  send(draft: PromptDraft, manner: Manner): Promise<Receipt[]> {
    const sending = this.#send(draft, manner);
    this.#sending = sending;
    return sending;
  }

  async #send(draft: PromptDraft, manner: Manner): Promise<Receipt[]> {
    // What the next start finds, should the app die now.
    this.keep(after(draft, draft.recipients.map(cutShort)));
    const receipts = await Promise.all(draft.recipients.map((agent) => this.#deliver(agent, draft.text, manner)));
    this.keep(receipts.every(isDelivered) ? EMPTY_DRAFT : after(draft, receipts));
    return receipts;
  }
}

function after(draft: PromptDraft, receipts: Receipt[]): PromptDraft {
  return {
    ...draft,
    recipients: receipts.filter(({ outcome }) => outcome === 'refused').map(({ agent }) => agent),
    receipts: [...draft.receipts.filter(({ agent }) => !draft.recipients.includes(agent)), ...receipts],
  };
}

function cutShort(agent: string): Receipt {
  return { agent, outcome: 'unconfirmed', message: 'Interlock stopped while sending. Look before you send it again.' };
}
