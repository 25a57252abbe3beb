/** The page's copy of the closed panes. */
import { create } from 'zustand';
import type { ClosedPane } from '../../shared/history.ts';
import { follow, request } from '../app/bridge.ts';
import { useMemory } from '../palette/memory.ts';

/** `erasures` grows whenever text is erased, by this window or by a script, so that no page goes on showing it. */
export const useHistory = create<{ closed: ClosedPane[]; erasures: number }>(() => ({ closed: [], erasures: 0 }));

/** Keeps the copy current for as long as the page lives. */
export function followHistory(): Promise<void> {
  return follow('history.follow', {}, ({ closed, erased }) => {
    useHistory.setState(({ erasures }) => ({ closed, erasures: erasures + Number(erased) }));
    if (erased) void request('palette.recall', {}).then(({ history }) => useMemory.setState({ history }));
  });
}
