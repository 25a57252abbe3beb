/** The palette's prompt, on disk from before it is sent until every recipient has it. It outlives the page. */

import { z } from 'zod';
import {
  EMPTY_DRAFT,
  isDelivered,
  isSafeToResend,
  PromptDraft,
  type Receipt,
  type SendMode,
} from '../../shared/palette.ts';
import type { Caller } from '../rights/caller.ts';
import { type Collection, unattended } from '../store/collection.ts';
import type { Store } from '../store/store.ts';
import { type Deliver, underWay } from './delivery.ts';

const SavedDraft = PromptDraft.extend({ id: z.literal('draft') });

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

  /** Gives the receipts of this attempt. Only those who cannot get it twice stay recipients. */
  send(draft: PromptDraft, mode: SendMode, caller: Caller): Promise<Receipt[]> {
    const sending = this.#send(draft, mode, caller);
    this.#sending = sending;
    return sending;
  }

  async #send(draft: PromptDraft, mode: SendMode, caller: Caller): Promise<Receipt[]> {
    const { text, recipients } = draft;
    const pending = recipients.map((agent) =>
      underWay(
        agent,
        draft.receipts.find((each) => each.agent === agent),
      ),
    );
    this.keep(after(draft, pending));
    const receipts = await Promise.all(
      pending.map(({ agent, attempt }) => this.#deliver({ agent, text, mode, attempt }, caller)),
    );
    this.keep(receipts.every(isDelivered) ? EMPTY_DRAFT : after(draft, receipts));
    return receipts;
  }
}

function after(draft: PromptDraft, receipts: Receipt[]): PromptDraft {
  return {
    ...draft,
    recipients: receipts.filter(isSafeToResend).map(({ agent }) => agent),
    receipts: [...draft.receipts.filter(({ agent }) => !draft.recipients.includes(agent)), ...receipts],
  };
}
