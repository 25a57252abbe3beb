import { create } from 'zustand';
import type { FileMistake } from '../../shared/declared.ts';
import type { RecipeView } from '../../shared/recipes.ts';

/** A new page is one more member here, and its case in `PageView`. */
export type Page =
  | { name: 'inbox'; decision?: string }
  | { name: 'overview' }
  | { name: 'commands' }
  | { name: 'history' }
  | { name: 'closed_panes' }
  | { name: 'new_task' }
  | { name: 'tasks'; task?: string }
  | { name: 'review'; of: string; finishing?: boolean }
  | { name: 'compare'; of: string }
  | { name: 'worktrees' }
  | { name: 'hosts' }
  | { name: 'host'; host: string }
  | { name: 'recipe'; recipe: RecipeView; cwd: string }
  | { name: 'recipe_errors'; errors: FileMistake[] }
  | { name: 'run'; run: string }
  | { name: 'start'; profile?: string; cwd?: string }
  | { name: 'prompt'; agent: string };

/** The palette's page, or null while it is closed. */
export const usePage = create<Page | null>(() => null);

/** While the palette is open, nothing behind it can take the keyboard. */
export function useCovered(): boolean {
  return usePage((page) => page !== null);
}

/** Such a page hides the whole window, and so shows the toast itself. */
export function useFillsWindow(): boolean {
  return usePage((page) => page?.name === 'review' || page?.name === 'compare');
}

export function openPalette(page: Page): void {
  usePage.setState(page, true);
}

export function closePalette(): void {
  usePage.setState(null, true);
}
