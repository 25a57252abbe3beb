import { hostOf } from '../../shared/host-names.ts';

/** A table by id, without what is on that machine. */
export function withoutThoseOn<Item>(host: string, all: Record<string, Item>): Record<string, Item> {
  return Object.fromEntries(Object.entries(all).filter(([id]) => hostOf(id) !== host));
}
