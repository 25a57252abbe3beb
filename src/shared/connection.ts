/**
 * Operations and streams over any connection that carries JSON values both ways, in order. This is the caller's end, and
 * `main/api/session.ts` is the core's.
 */

import type { z } from 'zod';
import { onHost } from './host-names.ts';
import type { ErrorCode, RefusalDetails } from './prompts.ts';
import { Refusal } from './refusal.ts';

/** The caller numbers its calls. A stream is a call that goes on after its reply. */
export type ToCore =
  | { kind: 'call' | 'follow'; id: number; name: string; input: unknown }
  /** The caller has dealt with the stream's last item, or has lost interest in the call. */
  | { kind: 'taken' | 'end'; id: number };

export type FromCore =
  | { kind: 'reply'; id: number; value?: unknown }
  | { kind: 'refusal'; id: number; code: ErrorCode; message: string; details: RefusalDetails; facts: string[] }
  | { kind: 'fault'; id: number; message: string }
  /** With `paced`, the stream waits to hear that the item is taken. */
  | { kind: 'item'; id: number; item: unknown; paced: boolean };

/** The names and types in a table of operations and streams. */
export type OperationIn<Table> = {
  [Name in keyof Table]: Table[Name] extends { handle: unknown } ? Name : never;
}[keyof Table] &
  string;
export type StreamIn<Table> = {
  [Name in keyof Table]: Table[Name] extends { open: unknown } ? Name : never;
}[keyof Table] &
  string;
export type InputOf<Entry> = Entry extends { input: infer Schema extends z.ZodType } ? z.input<Schema> : never;
export type ReplyOf<Entry> = Entry extends { output?: z.ZodType<infer Reply> } ? Reply : never;
export type ItemOf<Entry> = Entry extends { item: z.ZodType<infer Item> } ? Item : never;

/** A paced stream sends nothing more until the promise that its listener returns has settled. */
export type Listener<Item> = (item: Item, isPaced: boolean) => unknown;

/** For a connection that passes on calls which it knows only by name. */
export type AnyTable = Record<
  string,
  { input: z.ZodUnknown; output: z.ZodUnknown; item: z.ZodUnknown; handle: unknown; open: unknown }
>;

/** The operations that change nothing, or that change nothing more when they are made again. */
const REPEATABLE = /\.(get|list|wait|state|screen|reply|preview|diff|hunks)$|^core\.(stop|restart)$/;

/** Whether a call that was cut off, and so may have been carried out, can be made again. */
export function isRepeatable(name: string, input: unknown): boolean {
  const { client_request_id, attempt } = input as { client_request_id?: string; attempt?: string };
  return REPEATABLE.test(name) || Boolean(client_request_id ?? attempt);
}

export class Connection<Table> {
  readonly #send: (message: ToCore) => void;
  readonly #replies = new Map<number, PromiseWithResolvers<unknown>>();
  readonly #listeners = new Map<number, Listener<unknown>>();
  #lastId = 0;
  #closedBy: Error | undefined;

  constructor(send: (message: ToCore) => void) {
    this.#send = send;
  }

  /** Throws the core's `Refusal` when it declines. */
  call<Name extends OperationIn<Table>>(
    name: Name,
    input: InputOf<Table[Name]>,
    signal?: AbortSignal,
  ): Promise<ReplyOf<Table[Name]>> {
    return this.#begin({ kind: 'call', id: ++this.#lastId, name, input }, signal) as Promise<ReplyOf<Table[Name]>>;
  }

  /** Resolves once the listener has had what the stream begins with. The stream lasts until the signal comes. */
  async follow<Name extends StreamIn<Table>>(
    name: Name,
    input: InputOf<Table[Name]>,
    listener: Listener<ItemOf<Table[Name]>>,
    until?: AbortSignal,
  ): Promise<void> {
    until?.throwIfAborted();
    const id = ++this.#lastId;
    this.#listeners.set(id, listener as Listener<unknown>);
    await this.#begin({ kind: 'follow', id, name, input }, until);
  }

  /** The same table on that machine, for a call whose input names nothing there. Only a window's core passes it on. */
  on(host: string): Pick<Connection<Table>, 'call' | 'follow'> {
    return {
      call: (name, ...rest) => this.call(onHost(host, name) as typeof name, ...rest),
      follow: (name, ...rest) => this.follow(onHost(host, name) as typeof name, ...rest),
    };
  }

  receive(message: FromCore): void {
    const { id } = message;
    if (message.kind === 'item') {
      const taken = this.#listeners.get(id)?.(message.item, message.paced);
      if (message.paced) void Promise.resolve(taken).finally(() => this.#post({ kind: 'taken', id }));
    } else if (message.kind === 'reply') {
      this.#replies.get(id)?.resolve(message.value);
      this.#replies.delete(id);
    } else if (message.kind === 'refusal') {
      this.#fail(id, new Refusal(message.code, message.message, message.details, message.facts));
    } else {
      this.#fail(id, new Error(message.message));
    }
  }

  /** The other end has gone. Every open call fails with this, and so does every later one. */
  close(reason: Error): void {
    this.#closedBy = reason;
    for (const id of this.#replies.keys()) this.#fail(id, reason);
    this.#listeners.clear();
  }

  #post(message: ToCore): void {
    if (!this.#closedBy) this.#send(message);
  }

  async #begin(message: ToCore, signal: AbortSignal | undefined): Promise<unknown> {
    const { id } = message;
    const reply = Promise.withResolvers<unknown>();
    if (this.#closedBy) throw this.#closedBy;
    signal?.throwIfAborted();
    signal?.addEventListener('abort', () => {
      this.#post({ kind: 'end', id });
      this.#fail(id, signal.reason);
    });
    this.#replies.set(id, reply);
    this.#send(message);
    return reply.promise;
  }

  #fail(id: number, reason: unknown): void {
    this.#replies.get(id)?.reject(reason);
    this.#replies.delete(id);
    this.#listeners.delete(id);
  }
}

/** `window.interlock`: all that the page can reach outside its sandbox. */
export interface Bridge {
  platform: string;
  /** Where a dropped file is on disk. Empty for one that is only in memory. */
  pathOf(file: File): string;
  send(message: ToCore): void;
  onMessage(listener: (message: FromCore) => void): void;
}
