/** A recipe file's text, as a recipe or as errors that name their lines. */
import type { FileMistake } from '../../../shared/declared.ts';
import { parseYaml } from '../../settings/yaml.ts';
import { faultsOf, Recipe } from './recipe.ts';

export type Parsed = { recipe: Recipe } | { errors: FileMistake[] };

/** `profiles` are those that a step may start. */
export function parseRecipe(file: string, text: string, profiles: readonly string[]): Parsed {
  const { value, mistakes } = parseYaml(file, text, Recipe, {
    holds: 'recipe',
    faultsOf: (recipe) => faultsOf(recipe, profiles),
  });
  return value ? { recipe: value } : { errors: mistakes };
}
