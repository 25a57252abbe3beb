/** The core's end of one connection, whose other end is `shared/connection.ts`. */
import { z } from 'zod';
import type { FromCore, ToCore } from '../../shared/connection.ts';
import { Refusal, validated } from '../../shared/refusal.ts';
import type { Caller } from '../rights/caller.ts';
import type { Service } from './operation.ts';

const Message: z.ZodType<ToCore> = z.union([
  z.object({ kind: z.enum(['call', 'follow']), id: z.int(), name: z.string(), input: z.unknown() }),
  z.object({ kind: z.enum(['taken', 'end']), id: z.int() }),
]);

interface OpenCall {
  readonly ending: AbortController;
  /** The paced items that the caller has not dealt with, oldest first. Its stream waits until each `taken` is called. */
  readonly onTheirWay: { readonly length: number; taken?: () => void }[];
}

export class Session {
  readonly #service: Service;
  readonly #caller: Caller;
  readonly #send: (message: FromCore) => void;
  readonly #ahead: number;
  readonly #open = new Map<number, OpenCall>();

  /** A paced stream goes on while no more than `ahead` characters of it are on their way. */
  constructor(service: Service, caller: Caller, send: (message: FromCore) => void, ahead = 0) {
    this.#service = service;
    this.#ahead = ahead;
    this.#caller = caller;
    this.#send = send;
  }

  /** Calls begin in the order in which they come. Throws a refusal for what is no message at all. */
  receive(sent: unknown): void {
    const message = validated(Message, sent);
    if ('name' in message) void this.#answer(message);
    else if (message.kind === 'end') this.#end(message.id);
    else this.#noteTaken(message.id);
  }

  /** The connection is gone, and every wait and stream ends with it. */
  close(): void {
    for (const id of this.#open.keys()) this.#end(id);
  }

  async #answer({ kind, id, name, input }: Extract<ToCore, { name: string }>): Promise<void> {
    this.#end(id);
    const open: OpenCall = { ending: new AbortController(), onTheirWay: [] };
    const call = { caller: this.#caller, signal: open.ending.signal };
    const sendItem = (item: unknown, taken?: () => void): void => {
      if (call.signal.aborted) return;
      if (taken)
        open.onTheirWay.push({ length: (typeof item === 'string' ? item : JSON.stringify(item)).length, taken });
      this.#send({ kind: 'item', id, item, paced: taken !== undefined });
      if (taken && this.#ahead > 0) queueMicrotask(() => this.#letAhead(open));
    };
    this.#open.set(id, open);
    let answer: FromCore;
    try {
      const value = await (kind === 'call'
        ? this.#service.call(name, input, call)
        : this.#service.follow(name, input, sendItem, call));
      answer = { kind: 'reply', id, value };
    } catch (error) {
      answer = failureOf(id, error);
    }
    // A call that was ended meanwhile gets no answer, and its id may be another's by now.
    if (call.signal.aborted) return;
    this.#send(answer);
    if (kind === 'call') this.#open.delete(id);
    else if (answer.kind !== 'reply') this.#end(id);
  }

  #noteTaken(id: number): void {
    const open = this.#open.get(id);
    open?.onTheirWay.shift()?.taken?.();
    if (open) this.#letAhead(open);
  }

  #letAhead({ onTheirWay, ending }: OpenCall): void {
    if (ending.signal.aborted || onTheirWay.reduce((sum, { length }) => sum + length, 0) >= this.#ahead) return;
    for (const item of [...onTheirWay]) {
      const { taken } = item;
      item.taken = undefined;
      taken?.();
    }
  }

  #end(id: number): void {
    this.#open.get(id)?.ending.abort();
    this.#open.delete(id);
  }
}

function failureOf(id: number, error: unknown): FromCore {
  if (error instanceof Refusal) {
    return {
      kind: 'refusal',
      id,
      code: error.code,
      message: error.message,
      details: error.details,
      facts: error.facts,
    };
  }
  console.error(error);
  return { kind: 'fault', id, message: String(error) };
}
