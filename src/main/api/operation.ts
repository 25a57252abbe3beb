/** What an entry in a table is. The window's IPC, HTTP, OpenAPI, the command line's client and MCP all follow from these. */

import { z } from 'zod';
import { Hosted } from '../../shared/hosted.ts';
import type { Caller } from '../rights/caller.ts';
import type { Access } from '../rights/rules.ts';

export const Nothing = z.object({});
export const Agent = z.object({ agent: Hosted.describe("An agent's name or id") });
export const Id = z.object({ id: Hosted });

export interface Call {
  readonly caller: Caller;
  /** The caller has left, or has ended the stream. */
  readonly signal: AbortSignal;
}

/** A method and a path. One that starts with `/v1/agents/:agent/` is also served without that agent part. */
export type Route = `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} /v1/${string}`;

/** Over HTTP, the input is the path's parameters along with the JSON body, or with the query of a GET. */
export interface Http<Reply> {
  readonly routes: readonly Route[];
  readonly status?: 201;
  readonly maxBodyBytes?: number;
  /** Its `read` keeps to bounded memory, so no body is refused for its size. */
  readonly readsAnySize?: true;
  /** For a request that is not a JSON object of the input's fields. */
  read?(request: Request): object | Promise<object>;
  /** For a reply that is plain text. */
  write?(reply: Reply): string;
  /** Fields that its errors carry beside the usual ones, from the input as it was sent. */
  errorFields?(sent: unknown): object;
}

/** How many calls may be open at once. Entries that name the same object share it. */
export interface Limit {
  readonly count: number;
  /** What is counted, in the plural. */
  readonly of: string;
}

interface Described<Input, Reply> {
  readonly summary: string;
  readonly access: Access;
  readonly input: Input;
  readonly http?: Route | Http<NoInfer<Reply>>;
  /** For a call that stays open as long as its caller likes. */
  readonly limit?: Limit;
}

export interface Operation<Needs, Input extends z.ZodType = z.ZodType, Reply = unknown>
  extends Described<Input, Reply> {
  /** The compiler holds `handle` to it. Without one, there is nothing to reply but that it is done. */
  readonly output?: z.ZodType<Reply>;
  readonly handle: (needs: Needs, input: z.output<Input>, call: Call) => NoInfer<Reply | Promise<Reply>>;
}

/** With `taken`, the stream is told when the caller has dealt with the item, and so can keep to the caller's pace. */
export type Send<Item> = (item: Item, taken?: () => void) => void;

/** Whatever takes calls by name: a table with its services, or a way to one. */
export interface Service {
  call(name: string, input: unknown, call: Call): Promise<unknown>;
  /** The stream lasts until the call's signal, which must come even if this throws. */
  follow(name: string, input: unknown, send: Send<unknown>, call: Call): void | Promise<void>;
}

export interface Stream<Needs, Input extends z.ZodType = z.ZodType, Item = unknown> extends Described<Input, Item> {
  readonly item: z.ZodType<Item>;
  /** Sends what there is now, and then what comes, until the call's signal. */
  readonly open: (needs: Needs, input: z.output<Input>, send: Send<NoInfer<Item>>, call: Call) => void;
}

/** An entry with whatever input. `Api` gives its code only what its own schema has parsed. */
// biome-ignore lint/suspicious/noExplicitAny: no other type is both a schema's output and a handler's parameter
export type Entry<Needs = never> = Operation<Needs, z.ZodType<any>> | Stream<Needs, z.ZodType<any>>;

interface Definers<Needs> {
  operation<Input extends z.ZodType, Reply = void>(entry: Operation<Needs, Input, Reply>): typeof entry;
  stream<Input extends z.ZodType, Item>(entry: Stream<Needs, Input, Item>): typeof entry;
}

/** Each part of a table names the services that it uses. The types of inputs and replies come from their schemas. */
export function using<Needs>(): Definers<Needs> {
  return { operation: (entry) => entry, stream: (entry) => entry };
}
