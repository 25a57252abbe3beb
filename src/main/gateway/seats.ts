/** Bounds the calls that stay open for as long as their callers like. */
import type { ServerResponse } from 'node:http';
import { Refusal } from '../../shared/refusal.ts';

/** Routes that name the same object share its seats. */
export interface SeatLimit {
  readonly count: number;
  /** Who takes them, in the plural. */
  readonly of: string;
}

export class Seats {
  readonly #taken = new Map<SeatLimit, number>();

  /** Until the response has ended, or its caller has left. */
  take(limit: SeatLimit, response: ServerResponse): void {
    if (this.#count(limit) >= limit.count) {
      throw new Refusal('unavailable', `The limit of ${limit.count} ${limit.of} is reached.`);
    }
    this.#taken.set(limit, this.#count(limit) + 1);
    response.once('close', () => this.#taken.set(limit, this.#count(limit) - 1));
  }

  #count(limit: SeatLimit): number {
    return this.#taken.get(limit) ?? 0;
  }
}
