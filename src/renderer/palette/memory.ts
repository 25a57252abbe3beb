/** The page's copy of what the palette remembers. The main process keeps it on disk. */
import { create } from 'zustand';
import { EMPTY_DRAFT, type PaletteMemory } from '../../shared/palette.ts';
import { request, tell } from '../app/bridge.ts';

export const useMemory = create<PaletteMemory>(() => ({ draft: EMPTY_DRAFT, history: [], recent: [] }));

export async function recall(): Promise<void> {
  useMemory.setState(await request('palette.recall', {}));
}

export function noteUse(item: string): void {
  useMemory.setState(({ recent }) => ({ recent: [...new Set([item, ...recent])] }));
  tell('palette.used', { item });
}

/** Puts a text that is about to be replaced where it can be found again. */
export function shelve(text: string): void {
  useMemory.setState(({ history }) => ({ history: [...new Set([text, ...history])] }));
  tell('palette.shelve', { text });
}
