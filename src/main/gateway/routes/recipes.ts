import { z } from 'zod';
import { RecipeList, RecipePreview, RunRequest, RunView } from '../../../shared/recipes.ts';
import { type Route, route } from '../route.ts';

export const recipeRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/v1/recipes',
    summary: 'The recipes that can be run in the folder ?cwd=, and the errors in those that cannot',
    access: 'any',
    reply: RecipeList,
    handle: ({ recipes, http, caller }) => recipes.list(http.req.query('cwd'), caller),
  }),
  route({
    method: 'POST',
    path: '/v1/recipes/:name/preview',
    summary: 'What a recipe would send, and to whom',
    access: 'any',
    body: RunRequest,
    reply: RecipePreview,
    handle: ({ recipes, param, body, caller }) => recipes.preview(param('name'), body, caller),
  }),
  route({
    method: 'POST',
    path: '/v1/recipes/:name/run',
    summary: "Run a recipe. A project's needs the operator's approval first, and again after each change",
    access: 'any',
    body: RunRequest,
    status: 201,
    reply: RunView,
    handle: ({ recipes, param, body, caller }) => recipes.run(param('name'), body, caller),
  }),
  route({
    method: 'GET',
    path: '/v1/runs',
    summary: 'The runs under way and the latest finished ones, newest first',
    access: 'any',
    reply: z.object({ runs: z.array(RunView) }),
    handle: ({ recipes }) => ({ runs: recipes.runs() }),
  }),
  route({
    method: 'GET',
    path: '/v1/runs/:id',
    summary: "One run: its steps, and each agent's reply",
    access: 'any',
    reply: RunView,
    handle: ({ recipes, param }) => recipes.get(param('id')),
  }),
  route({
    method: 'POST',
    path: '/v1/runs/:id/cancel',
    summary: 'Stop a run, and take back its prompts that still wait',
    access: 'any',
    reply: RunView,
    handle: ({ recipes, param, caller }) => recipes.cancel(param('id'), caller),
  }),
];
