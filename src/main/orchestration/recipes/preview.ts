/** What a run would do, with nothing done. */
import type { RecipePreview } from '../../../shared/recipes.ts';
import { inputText, profilesOf, type Values } from './inputs.ts';
import type { RecipeFile } from './library.ts';
import type { Step } from './recipe.ts';
import { render } from './template.ts';

export function previewOf({ view, recipe, digest }: RecipeFile, values: Values): RecipePreview {
  const lookUp = (path: readonly string[]): string =>
    path[0] === 'inputs' ? inputText(path, values) : `[the ${path[2]} from the step "${path[1]}"]`;
  const steps = recipe.steps.map((step) => ({
    id: step.id,
    after: step.after,
    agents: recipientsOf(step, values),
    prompt: render(step.prompt, lookUp),
  }));
  return { recipe: view, digest, steps };
}

function recipientsOf(step: Step, values: Values): string[] {
  if (step.to) return values.get(step.to)?.members?.map(({ agent }) => agent) ?? [`the agents of "${step.to}"`];
  return profilesOf(step, values).map((profile) => `a new ${profile}${step.worktree ? ' in a worktree' : ''}`);
}
