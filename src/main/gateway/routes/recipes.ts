import { RunRequest } from '../../../shared/recipes.ts';
import { type Route, route } from '../route.ts';

export const recipeRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/v1/recipes',
    summary: 'The recipes that can be run in the folder ?cwd=, and the errors in those that cannot',
    access: 'any',
    handle: ({ recipes, http, caller }) => recipes.list(http.req.query('cwd'), caller),
  }),
  route({
    method: 'POST',
    path: '/v1/recipes/:name/preview',
    summary: 'What a recipe would send, and to whom',
    access: 'any',
    body: RunRequest,
    handle: ({ recipes, param, body, caller }) => recipes.preview(param('name'), body, caller),
  }),
  route({
    method: 'POST',
    path: '/v1/recipes/:name/run',
    summary: "Run a recipe. A project's needs the operator's approval first, and again after each change",
    access: 'any',
    body: RunRequest,
    status: 201,
    handle: ({ recipes, param, body, caller }) => recipes.run(param('name'), body, caller),
  }),
  route({
    method: 'GET',
    path: '/v1/runs',
    summary: 'The runs under way and the latest finished ones, newest first',
    access: 'any',
    handle: ({ recipes }) => ({ runs: recipes.runs() }),
  }),
  route({
    method: 'GET',
    path: '/v1/runs/:id',
    summary: "One run: its steps, and each agent's reply",
    access: 'any',
    handle: ({ recipes, param }) => recipes.get(param('id')),
  }),
  route({
    method: 'POST',
    path: '/v1/runs/:id/cancel',
    summary: 'Stop a run, and take back its prompts that still wait',
    access: 'any',
    handle: ({ recipes, param, caller }) => recipes.cancel(param('id'), caller),
  }),
];
