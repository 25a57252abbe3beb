import { WINDOW } from '../admission/caller.ts';
import type { Recipes } from '../orchestration/recipes/recipes.ts';
import type { Handlers } from './requests.ts';

export type RecipeHandlers = Pick<Handlers, Extract<keyof Handlers, `${'recipes' | 'runs'}.${string}`>>;

export function recipeHandlers(recipes: Recipes): RecipeHandlers {
  return {
    'recipes.list': ({ cwd }) => recipes.list(cwd, WINDOW),
    'recipes.preview': ({ name, ...request }) => recipes.preview(name, request, WINDOW),
    'recipes.run': ({ name, ...request }) => recipes.run(name, request, WINDOW),
    'runs.list': () => recipes.runs(),
    'runs.cancel': ({ run }) => void recipes.cancel(run, WINDOW),
  };
}
