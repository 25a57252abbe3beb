/** The user's replies from the overview, one for each agent. Each is on disk from before it is sent until its agent has it. */
import { ReplyDraft } from '../../shared/overview.ts';
import { isDelivered, type Receipt, type SendMode } from '../../shared/palette.ts';
import type { Caller } from '../rights/caller.ts';
import { type Collection, unattended } from '../store/collection.ts';
import type { Store } from '../store/store.ts';
import { type Deliver, underWay } from './delivery.ts';

export class ReplyDrafts {
  readonly #saved: Collection<ReplyDraft>;
  readonly #deliver: Deliver;
  readonly #isOpen: (agent: string) => boolean;
  readonly #sending = new Set<Promise<Receipt>>();

  constructor(store: Store, deliver: Deliver, isOpen: (agent: string) => boolean) {
    this.#saved = store.collection('reply_drafts', ReplyDraft);
    this.#deliver = deliver;
    this.#isOpen = isOpen;
  }

  /** Waits for the sends that are under way, so that a page reloaded meanwhile learns how they ended. */
  async all(): Promise<ReplyDraft[]> {
    await Promise.all(this.#sending);
    return this.#saved.all();
  }

  get texts(): string[] {
    return this.#saved.all().map(({ text }) => text);
  }

  erasable(): string[] {
    return this.#toClosedPanes.map(({ text }) => text);
  }

  erase(isToGo: (text: string) => boolean): void {
    for (const { id, text } of this.#toClosedPanes) if (isToGo(text)) this.#saved.delete(id);
  }

  /** These only wait for a window to put them among the earlier prompts, and so are erased with those. */
  get #toClosedPanes(): ReplyDraft[] {
    return this.#saved.all().filter(({ id }) => !this.#isOpen(id));
  }

  /** An edit drops the last receipt, unless that holds the attempt under which the text may have reached another machine. */
  keep({ id, text, receipt }: ReplyDraft): void {
    const earlier = this.#saved.get(id)?.receipt;
    const draft = { id, text, receipt: receipt ?? (earlier?.attempt ? earlier : null) };
    unattended(() => (text === '' ? this.#saved.delete(id) : this.#saved.put(draft)));
  }

  async send(id: string, text: string, mode: SendMode, caller: Caller): Promise<Receipt> {
    const pending = underWay(id, this.#saved.get(id)?.receipt);
    this.keep({ id, text, receipt: pending });
    const sending = this.#deliver({ agent: id, text, mode, attempt: pending.attempt, only_to_agent: true }, caller);
    this.#sending.add(sending);
    const receipt = await sending;
    this.#sending.delete(sending);
    this.keep({ id, text: isDelivered(receipt) ? '' : text, receipt });
    return receipt;
  }
}
