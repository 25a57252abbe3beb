/** Recipes and runs, for the palette's search. */

import { FileWarning, ListChecks, Workflow } from 'lucide-react';
import { useEffect } from 'react';
import { create } from 'zustand';
import { hostOf } from '../../shared/host-names.ts';
import type { RecipeList } from '../../shared/recipes.ts';
import { machines, request } from '../app/bridge.ts';
import { complain } from '../app/toast.tsx';
import { openPalette } from '../palette/pages.ts';
import type { Item } from '../palette/search.ts';
import { currentFolder } from '../workspaces/actions.ts';
import { RunMark } from './run-mark.tsx';
import { useRuns } from './runs.ts';

const ORIGINS = { bundled: 'Recipe', user: 'Your recipe', project: 'This project’s recipe' };

/** The last list stays in view while the next is read. */
const useLibrary = create<RecipeList & { cwd: string }>(() => ({ recipes: [], errors: [], cwd: '' }));

export function useRecipeItems(): Item[] {
  useEffect(() => {
    const cwd = currentFolder();
    if (hostOf(cwd) !== hostOf(useLibrary.getState().cwd)) useLibrary.setState({ recipes: [], errors: [], cwd });
    if (!machines.connected.includes(hostOf(cwd))) return;
    request('recipes.list', { cwd }).then((list) => useLibrary.setState({ ...list, cwd }), complain);
  }, []);
  const { recipes, errors, cwd } = useLibrary();
  const runs = useRuns((state) => state.runs);

  return [
    ...recipes.map((recipe) => ({
      id: `recipe:${recipe.name}`,
      group: 'Recipes',
      title: recipe.title,
      detail: ORIGINS[recipe.origin],
      icon: Workflow,
      run: () => openPalette({ name: 'recipe', recipe, cwd }),
    })),
    ...Array.from(
      Map.groupBy(errors, ({ file }) => file),
      ([file, own]) => ({
        id: `recipe:${file}`,
        group: 'Recipes',
        title: `${file.split('/').at(-1)} cannot be run`,
        detail: 'Recipe with errors',
        icon: FileWarning,
        run: () => openPalette({ name: 'recipe_errors', errors: own }),
      }),
    ),
    ...runs.map(({ id, title, state, created_at }) => ({
      id,
      group: 'Runs',
      title: `Show the run of ${title}`,
      detail: new Date(created_at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
      icon: ListChecks,
      mark: <RunMark state={state} />,
      run: () => openPalette({ name: 'run', run: id }),
    })),
  ];
}
