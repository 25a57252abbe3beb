import type { Recipes } from '../../orchestration/recipes/recipes.ts';
import { WINDOW } from '../../rights/caller.ts';
import type { HandlersOf } from '../requests.ts';

export function recipeHandlers(recipes: Recipes): HandlersOf<'recipes' | 'runs'> {
  return {
    'recipes.list': ({ cwd }) => recipes.list(cwd, WINDOW),
    'recipes.preview': ({ name, ...request }) => recipes.preview(name, request, WINDOW),
    'recipes.run': ({ name, ...request }) => recipes.run(name, request, WINDOW),
    'runs.list': () => recipes.runs(),
    'runs.cancel': ({ run }) => void recipes.cancel(run, WINDOW),
  };
}
