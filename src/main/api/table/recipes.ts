import { z } from 'zod';
import { RecipeList, RecipePreview, RunRequest, RunView } from '../../../shared/recipes.ts';
import type { Recipes } from '../../orchestration/recipes/recipes.ts';
import { Id, Nothing, using } from '../operation.ts';

const { operation, stream } = using<{ recipes: Recipes }>();

const NamedRun = RunRequest.extend({ name: z.string() });

export const RECIPES = {
  'recipes.list': operation({
    summary: 'The recipes that can be run in a folder, and the errors in those that cannot',
    access: 'any',
    http: 'GET /v1/recipes',
    input: RunRequest.pick({ cwd: true }),
    output: RecipeList,
    handle: ({ recipes }, { cwd }, { caller }) => recipes.list(cwd, caller),
  }),
  'recipes.preview': operation({
    summary: 'What a recipe would send, and to whom',
    access: 'any',
    http: 'POST /v1/recipes/:name/preview',
    input: NamedRun,
    output: RecipePreview,
    handle: ({ recipes }, { name, ...request }, { caller }) => recipes.preview(name, request, caller),
  }),
  'recipes.run': operation({
    summary: "Run a recipe. A project's needs the operator's approval first, and again after each change",
    access: 'any',
    http: { routes: ['POST /v1/recipes/:name/run'], status: 201 },
    input: NamedRun,
    output: RunView,
    handle: ({ recipes }, { name, ...request }, { caller }) => recipes.run(name, request, caller),
  }),
  'runs.list': operation({
    summary: 'The runs under way and the latest finished ones, newest first',
    access: 'any',
    http: 'GET /v1/runs',
    input: Nothing,
    output: z.object({ runs: z.array(RunView) }),
    handle: ({ recipes }) => ({ runs: recipes.runs() }),
  }),
  'runs.follow': stream({
    summary: 'Every run, oldest first, and then each one that changes',
    access: 'operator',
    input: Nothing,
    item: RunView,
    open: ({ recipes }, _, send, { signal }) => {
      for (const run of recipes.runs().reverse()) send(run);
      recipes.changed.on(send, signal);
    },
  }),
  'runs.get': operation({
    summary: "One run: its steps, and each agent's reply",
    access: 'any',
    http: 'GET /v1/runs/:id',
    input: Id,
    output: RunView,
    handle: ({ recipes }, { id }) => recipes.get(id),
  }),
  'runs.cancel': operation({
    summary: 'Stop a run, and take back its prompts that still wait',
    access: 'any',
    http: 'POST /v1/runs/:id/cancel',
    input: Id,
    output: RunView,
    handle: ({ recipes }, { id }, { caller }) => recipes.cancel(id, caller),
  }),
};
