/** Whether one agent's whole queue is paused, and why. It is stored, so that a restart lets nothing go on unasked. */
import { z } from 'zod';
import type { Collection } from '../../store/collection.ts';

const BY_REQUEST = 'It was paused on request.';

/** Its id is the agent's. */
export const StoredPause = z.object({ id: z.string(), reason: z.string() });
export type StoredPause = z.infer<typeof StoredPause>;

export class Pause {
  readonly #stored: Collection<StoredPause>;
  readonly #agentId: string;

  constructor(stored: Collection<StoredPause>, agentId: string) {
    this.#stored = stored;
    this.#agentId = agentId;
  }

  /** Null while the queue is not paused. */
  get reason(): string | null {
    return this.#stored.get(this.#agentId)?.reason ?? null;
  }

  get isRequested(): boolean {
    return this.reason === BY_REQUEST;
  }

  request(): void {
    this.#stored.put({ id: this.#agentId, reason: BY_REQUEST });
  }

  /** Something went wrong. A pause that is already there keeps its own reason. */
  because(reason: string): void {
    if (!this.reason) this.#stored.put({ id: this.#agentId, reason });
  }

  lift(): void {
    if (this.reason !== null) this.#stored.delete(this.#agentId);
  }
}
