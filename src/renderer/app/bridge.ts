/** The page's connection to the core. The names and types of its calls are those in the two tables. */
import type { Table } from '../../main/api/table/index.ts';
import type { WindowTable } from '../../main/desktop/table.ts';
import {
  type Bridge,
  Connection,
  type InputOf,
  type ItemOf,
  type Listener,
  type OperationIn,
  type StreamIn,
} from '../../shared/connection.ts';

declare global {
  interface Window {
    interlock: Bridge;
  }
}

type Tables = Table & WindowTable;
export type OperationName = OperationIn<Tables>;
export type Input<Name extends keyof Tables> = InputOf<Tables[Name]>;

export const { platform } = window.interlock;

const connection = new Connection<Tables>(window.interlock.send);
window.interlock.onMessage((message) => connection.receive(message));

/** Throws the core's `Refusal` when it declines. Whatever the call changed has reached the page's streams before its reply. */
export const request = connection.call.bind(connection);

/** Follows a stream for as long as the page lives. Resolves once the listener has had what the stream begins with. */
export const follow = connection.follow.bind(connection);

/** For a request with no reply worth waiting for. It can be refused only because its pane has just gone. */
export function tell<Name extends OperationName>(name: Name, input: Input<Name>): void {
  request(name, input).catch(() => {});
}

/** Follows a stream until the returned function is called. It too can be refused only because its pane has just gone. */
export function listen<Name extends StreamIn<Tables>>(
  name: Name,
  input: Input<Name>,
  listener: Listener<ItemOf<Tables[Name]>>,
): () => void {
  const stop = new AbortController();
  follow(name, input, listener, stop.signal).catch(() => {});
  return () => stop.abort();
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
