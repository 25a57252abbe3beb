/** The page's copy of the closed panes. */

import { create } from 'zustand';
import type { ClosedPane } from '../../shared/history.ts';
import { hostOf } from '../../shared/host-names.ts';
import { followEverywhere, type Item, request } from '../app/bridge.ts';
import { useMemory } from '../palette/memory.ts';

/** `erasures` grows whenever text is erased, by this window or by a script, so that no page goes on showing it. */
export const useHistory = create<{ closed: ClosedPane[]; erasures: number }>(() => ({ closed: [], erasures: 0 }));

/** Keeps the copy current for as long as the page lives. */
export function followHistory(): Promise<void> {
  return followEverywhere('history.follow', {
    replace: (host, news) => take(news.at(-1) ?? { closed: [], erased: false }, host),
    update: take,
  });
}

function take({ closed: theirs, erased }: Item<'history.follow'>, host: string): void {
  useHistory.setState(({ closed, erasures }) => ({
    closed: [...closed.filter(({ id }) => hostOf(id) !== host), ...theirs].sort((a, b) =>
      b.closed_at.localeCompare(a.closed_at),
    ),
    erasures: erasures + Number(erased),
  }));
  if (erased) void request('palette.recall', {}).then(({ history }) => useMemory.setState({ history }));
}
