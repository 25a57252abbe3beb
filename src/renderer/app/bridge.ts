/** The page's connection to the core. The names and types of its calls are those in the two tables. */

import type { Table } from '../../main/api/table/index.ts';
import type { WindowTable } from '../../main/desktop/table.ts';
import {
  type Bridge,
  Connection,
  type InputOf,
  type ItemOf,
  type OperationIn,
  type StreamIn,
} from '../../shared/connection.ts';
import { HERE, hostOf } from '../../shared/host-names.ts';
import { Machines } from '../../shared/machines.ts';

declare global {
  interface Window {
    interlock: Bridge;
  }
}

type Tables = Table & WindowTable;
export type OperationName = OperationIn<Tables>;
export type Input<Name extends keyof Tables> = InputOf<Tables[Name]>;

export type Item<Name extends keyof Tables> = ItemOf<Tables[Name]>;

export const { platform } = window.interlock;

const connection = new Connection<Tables>(window.interlock.send);
window.interlock.onMessage((message) => connection.receive(message));

/** Throws the core's `Refusal` when it declines. Whatever the call changed has reached the page's streams before its reply. */
export const request = connection.call.bind(connection);

/** Follows a stream for as long as the page lives. Resolves once the listener has had what the stream begins with. */
export const follow = connection.follow.bind(connection);

/** A call goes to the machine of the pane or folder that it names. One that names none goes here, or where this says. */
export const at = connection.on.bind(connection);

export const machines = new Machines();

/** For a request with no reply worth waiting for. It can be refused only because its pane or its link has just gone. */
export function tell<Name extends OperationName>(name: Name, input: Input<Name>, host = HERE): void {
  at(host)
    .call(name, input)
    .catch(() => {});
}

/** Follows the stream of a pane or a folder, again after each break in its link, until the returned function is called. */
export function listen<Name extends StreamIn<Tables>>(
  name: Name,
  input: Input<Name> & ({ agent: string } | { folder: string }),
  listener: (item: Item<Name>) => unknown,
  /** Called before each first item. */
  beginning?: () => void,
): () => void {
  const stop = new AbortController();
  const own = hostOf('agent' in input ? input.agent : input.folder);
  machines.each((host, linked) => {
    if (host !== own) return;
    follow(name, input, listener, linked).catch(() => {});
    beginning?.();
  }, stop.signal);
  return () => stop.abort();
}

interface Copy<Item> {
  /** Replaces all that is known of that machine with what its stream begins with, or with nothing once it is left. */
  replace(host: string, items: Item[], isLinked: boolean): void;
  update(item: Item, host: string): void;
}

const copies = new Set<Copy<never>>();

/**
 * Keeps a copy of what one stream says on every machine, for as long as the page lives. A host's part stays as it is while
 * its link is down. Resolves once this machine's part is there, and waits for no other.
 */
export function followEverywhere<Name extends StreamIn<Tables>>(name: Name, copy: Copy<Item<Name>>): Promise<void> {
  copies.add(copy);
  return new Promise((followed, failed) => {
    machines.each((host, linked) => {
      let first: Item<Name>[] | null = [];
      const take = (item: Item<Name>): void => void (first ? first.push(item) : copy.update(item, host));
      const begin = (): void => {
        const items = first ?? [];
        first = null;
        if (!linked.aborted) copy.replace(host, items, true);
      };
      const following = at(host)
        .follow(name, {} as Input<Name>, take, linked)
        .then(begin);
      following.then(host === HERE ? followed : undefined, host === HERE ? failed : () => {});
    });
  });
}

/** The user has left this host, so nothing of it is shown any more. */
export function dropCopiesOf(host: string): void {
  for (const copy of copies) copy.replace(host, [], false);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
