/** Whatever holds for every route is checked on every route, from the table that serves them. */
import { globSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { validate } from '@readme/openapi-parser';
import { expect } from 'vitest';
import { TABLE } from '../src/main/api/table/index.ts';
import { routesOf } from '../src/main/gateway/routes.ts';
import { test } from './support/fixtures.ts';

const CALLS = [...routesOf(TABLE), { method: 'GET', path: '/v1/openapi.json' }].map(({ method, path, entry }) => ({
  method,
  path,
  reply: entry?.output,
  name: `${method} ${path}`,
}));

/** The routes that refuse these headers with this status. Each names things that do not exist, so none has an effect. */
async function refusing(url: string, status: number, headers: Record<string, string>) {
  const refused: string[] = [];
  for (const { method, path, name } of CALLS) {
    const answer = await new Promise((done, fail) => {
      const options = { method, headers: { 'interlock-agent': 'nobody', ...headers }, agent: false };
      const call = request(url + path.replace(/:\w+/g, 'nothing'), options, (response) =>
        done(response.destroy().statusCode),
      );
      call.on('error', fail).end(method === 'GET' || method === 'DELETE' ? undefined : '[]');
    });
    expect(answer, name).toBeLessThan(500);
    if (answer === status) refused.push(name);
  }
  return refused;
}

test('every route refuses a missing or wrong token, a foreign Host and any Origin', async ({
  gateway: { url, token },
}) => {
  const all = CALLS.map(({ name }) => name);
  const authorization = `Bearer ${token}`;
  expect(await refusing(url, 401, {})).toEqual(all);
  expect(await refusing(url, 401, { authorization: `Bearer ${token.slice(1)}` })).toEqual(all);
  expect(await refusing(url, 403, { authorization, host: '127.0.0.1.example.test' })).toEqual(all);
  expect(await refusing(url, 403, { authorization, origin: 'null' })).toEqual(all);
});

test("a pane's token is refused exactly the operator's routes, and the operator a pane's", async ({
  gateway,
  agent,
}) => {
  const refused = async (token: string) =>
    (await refusing(gateway.url, 403, { authorization: `Bearer ${token}` })).sort();

  expect(await refused(agent.token)).toEqual([
    'DELETE /v1/agents/:agent',
    'DELETE /v1/agents/:agent/timed-resume',
    'DELETE /v1/history',
    'DELETE /v1/history/:id',
    'DELETE /v1/reviews/:id/comments/:comment',
    'DELETE /v1/tasks/:id/worktree',
    'DELETE /v1/timed-resume',
    'DELETE /v1/worktrees/:id',
    'DELETE /v1/worktrees/:id/kept',
    'GET /v1/agents/:agent/patterns',
    'GET /v1/closed',
    'GET /v1/history',
    'GET /v1/history/:id',
    'GET /v1/overview',
    'GET /v1/patterns',
    'GET /v1/reviews/:id',
    'GET /v1/reviews/:id/diff',
    'GET /v1/worktrees',
    'GET /v1/worktrees/:id',
    'GET /v1/worktrees/:id/attempts',
    'PATCH /v1/agents/:agent',
    'PATCH /v1/agents/:agent/requests',
    'PATCH /v1/requests',
    'POST /v1/agents/:agent/control/send-keys',
    'POST /v1/agents/:agent/input',
    'POST /v1/agents/:agent/requests/:id/retry',
    'POST /v1/agents/:agent/restart',
    'POST /v1/agents/:agent/seen',
    'POST /v1/attachments',
    'POST /v1/closed/reopen',
    'POST /v1/control/send-keys',
    'POST /v1/core/restart',
    'POST /v1/core/stop',
    'POST /v1/decisions/:id/answer',
    'POST /v1/editor',
    'POST /v1/history/:id/resume',
    'POST /v1/input',
    'POST /v1/requests/:id/retry',
    'POST /v1/restart',
    'POST /v1/reviews/:id/comments',
    'POST /v1/reviews/:id/send',
    'POST /v1/seen',
    'POST /v1/tasks/:id/dismiss',
    'POST /v1/tasks/:id/merge',
    'POST /v1/tasks/:id/retry',
    'POST /v1/worktrees/:id/approve',
    'POST /v1/worktrees/:id/check',
    'POST /v1/worktrees/:id/discard',
    'POST /v1/worktrees/:id/discard-others',
    'POST /v1/worktrees/:id/merge',
    'POST /v1/worktrees/:id/pull-request',
    'POST /v1/worktrees/:id/resolve',
    'POST /v1/worktrees/:id/restore',
    'POST /v1/worktrees/:id/setup',
    'POST /v1/worktrees/clean',
    'PUT /v1/agents/:agent/hold',
    'PUT /v1/agents/:agent/timed-resume',
    'PUT /v1/hold',
    'PUT /v1/timed-resume',
  ]);
  expect(await refused(gateway.token)).toEqual(['POST /v1/hooks/:profile', 'POST /v1/shell/adopt']);
});

test('by name, a pane is refused every operation and stream but these', async ({ gateway, agent }) => {
  const allowed = [];
  for (const [name, entry] of Object.entries(TABLE)) {
    // No input is valid, or names a thing that exists, so none has an effect.
    const input = { agent: 'nobody', id: 'nothing', name: '/', objective: 0, ids: 0, cwd: 0 };
    const caller = { role: 'pane', name: agent.name, paneId: agent.id };
    const refusal =
      'handle' in entry
        ? (await gateway.call('POST', `/v1/operations/${name}`, input, agent.token)).body.detail?.error_code
        : await Promise.try(() =>
            gateway.core.api.follow(name, input, () => {}, { caller, signal: AbortSignal.abort() }),
          ).catch(({ code }) => code);
    if (refusal !== 'forbidden') allowed.push(name);
  }

  expect(
    Object.entries(Object.groupBy(allowed.sort(), (name) => name.split('.')[0])).map(([, names]) => names.join(' ')),
  ).toEqual([
    'agents.list agents.reply agents.screen agents.start agents.state agents.wait',
    'core.get',
    'decisions.list',
    'events.follow events.get',
    'hooks.report',
    'mail.list mail.read mail.send',
    'notifier.disable notifier.get notifier.set',
    'prompts.discard prompts.resume prompts.send',
    'recipes.list recipes.preview recipes.run',
    'reminders.add reminders.delete reminders.get reminders.list reminders.pause reminders.replace',
    'requests.add requests.cancel requests.edit requests.get requests.list',
    'runs.cancel runs.get runs.list runs.wait',
    'shell.adopt',
    'submissions.get submissions.wait',
    'tasks.cancel tasks.create tasks.diff tasks.followUp tasks.get tasks.list tasks.report tasks.wait',
  ]);
});

test('only the module of rights forbids anything', () => {
  const source = join(import.meta.dirname, '../src');
  const forbidding = globSync('**/*.ts', { cwd: source, exclude: ['**/*.test.ts'] }).filter((file) =>
    /Refusal\(\s*'forbidden'/.test(readFileSync(join(source, file), 'utf8')),
  );
  expect(forbidding).toEqual(['main/rights/rules.ts']);
});

test('no name or route is in the table twice, and each parameter of a path is a field of its input', async () => {
  const parts = Object.entries(import.meta.glob('../src/main/api/table/*.ts', { eager: true }));
  const names = parts.flatMap(([file, part]) =>
    file.endsWith('index.ts') ? [] : Object.values(part).flatMap(Object.keys),
  );
  expect(names.sort()).toEqual(Object.keys(TABLE).sort());
  expect(new Set(CALLS.map(({ name }) => name)).size).toBe(CALLS.length);

  for (const { path, entry } of routesOf(TABLE)) {
    const { shape } = entry.input.options?.[0] ?? entry.input;
    for (const [, name] of path.matchAll(/:(\w+)/g)) expect(shape[name]?.type, `${name} in ${path}`).toBe('string');
  }
});

test('a route that takes no body ignores one', async ({ gateway }) => {
  expect((await gateway.call('POST', '/v1/tasks/nothing/cancel', 'no object')).status).toBe(404);
  expect((await gateway.call('POST', '/v1/tasks/nothing/wait', 'no object')).status).toBe(422);
});

test('the OpenAPI document is valid, and has every route', async ({ gateway }) => {
  const { body: document } = await gateway.call('GET', '/v1/openapi.json');

  expect(
    CALLS.filter(({ method, path }) => !document.paths[path.replace(/:(\w+)/g, '{$1}')]?.[method.toLowerCase()]),
  ).toEqual([]);
  expect(document.paths['/v1/control/prompt'].post.requestBody.content['application/json'].schema.required).toEqual([
    'prompt',
  ]);
  expect(
    document.paths['/v1/operations/prompts.send'].post.requestBody.content['application/json'].schema.required,
  ).toEqual(['agent', 'prompt']);
  expect(JSON.stringify(document.paths['/v1/requests'].post.requestBody)).not.toContain('"agent"');
  expect(await validate(document)).toMatchObject({ valid: true });
});

test('replies fit the schemas that the document gives them', async ({ gateway, agent }) => {
  await agent.request(await agent.enqueue('hello'), 'running');
  await agent.ask('make');
  // This core runs in the test's own process, and so has no process to describe.
  const readable = CALLS.filter(({ method, path, reply }) => method === 'GET' && reply && !/:|core/.test(path));

  expect(readable.length).toBeGreaterThan(4);
  for (const { path, reply } of readable)
    expect(reply.safeParse((await gateway.call('GET', path)).body).error, path).toBeUndefined();
});
