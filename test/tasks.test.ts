/** Tasks over the gateway, with the stand-in as their worker. */
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { briefing } from '../src/main/orchestration/tasks/worker.ts';
import { GATEWAY } from '../src/main/rights/caller.ts';
import { Refusal } from '../src/shared/refusal.ts';
import { test } from './support/fixtures.ts';
import { APP_ROOT, type Gateway, startGateway, until } from './support/gateway.ts';
import { git, makeRepository } from './support/repository.ts';
import { pasted, startStandIn } from './support/stand-in.ts';

const OBJECTIVE = 'Fix the retries';
const FIRST = pasted(briefing(OBJECTIVE));
/** The stand-in does not wrap its composer, so the line on how to report must fit. */
const COLS = 200;
const PRACTICE = { profile: 'practice', command: [process.execPath, join(APP_ROOT, 'src/practice/index.ts')] };
/** An agent that never draws a composer. */
const SILENT = { profile: 'practice', command: ['sh', '-c', 'exec sleep 600'] };

function handle(gateway: Gateway, id: string) {
  const get = async () => (await gateway.call('GET', `/v1/tasks/${id}`)).body;
  return {
    id,
    get,
    post: (action: string, body = {}, token?: string) => gateway.call('POST', `/v1/tasks/${id}/${action}`, body, token),
    reaches: (state: string, reason?: string) =>
      until(async () => {
        const task = await get();
        return task.state === state && task.status_reason?.reason === reason && task;
      }),
  };
}

async function create(gateway: Gateway, agent: object, rest = {}) {
  const body = { objective: OBJECTIVE, agent: { cwd: gateway.cwd, ...agent }, ...rest };
  const created = await gateway.call('POST', '/v1/tasks', body);
  expect(created.status).toBe(201);
  return { ...handle(gateway, created.body.id), created: created.body };
}

/** The worker draws nothing, and so gets no prompt, until the test says. */
async function standInTask(gateway: Gateway, wrapper: string[] = []) {
  let task!: Awaited<ReturnType<typeof create>>;
  const launch = async (spec) => {
    task = await create(gateway, { ...spec, cols: COLS });
    return gateway.attach({ id: task.created.agent_id, name: task.created.agent });
  };
  const worker = await startStandIn({ ...gateway, launch }, { draws: false, rule: '─'.repeat(COLS), wrapper });
  return { task, worker };
}

/** Its objective is pasted, and `interruption` comes before the Enter. */
async function parkedTask(gateway: Gateway, interruption: (worker) => Promise<unknown>) {
  const { task, worker } = await standInTask(gateway);
  worker.onPaste = async (text) => {
    await interruption(worker);
    worker.draw({ composer: text });
  };
  worker.draw();
  await until(async () => (await task.get()).prompt_state === 'parked');
  // A paste that has not been drawn soon after an answer counts as swallowed.
  await worker.shows(OBJECTIVE);
  return { task, worker };
}

async function workingTask(gateway: Gateway) {
  const { task, worker } = await standInTask(gateway);
  worker.draw();
  await task.reaches('working');
  return { task, worker };
}

async function configure(gateway: Gateway, tasks: object) {
  writeFileSync(gateway.core.settings.view.file, JSON.stringify({ tasks }));
  await vi.waitFor(() => expect(gateway.core.settings.current.tasks).toMatchObject(tasks), 20_000);
}

test('only its worker’s report completes a task, and that is final', async ({ gateway, agent: other }) => {
  const { task, worker } = await workingTask(gateway);
  expect(task.created).toMatchObject({ state: 'pending', status_reason: null });
  expect(await worker.received()).toBe(`${FIRST}\r`);
  expect((await task.post('wait', { timeout_seconds: 0 })).body.state).toBe('working');
  const report = { status: 'completed', summary: 'Fixed.' };
  expect((await task.post('report', report, other.token)).status).toBe(403);
  expect((await task.post('cancel', {}, other.token)).status).toBe(403);

  const waiting = task.post('wait');
  expect((await handle(gateway, 'current').post('report', report, worker.token)).status).toBe(200);
  expect((await waiting).body).toMatchObject({ state: 'completed', summary: 'Fixed.' });
  const late = [
    task.post('report', { status: 'failed' }),
    task.post('cancel'),
    task.post('follow-up', { prompt: 'a' }),
  ];
  expect((await Promise.all(late)).map(({ status }) => status)).toEqual([409, 409, 409]);
  await worker.finish();
  await worker.close();
  expect(await task.get()).toMatchObject({ state: 'completed', status_reason: null, summary: 'Fixed.' });
});

test('a report that comes before the submit is confirmed stands', async ({ gateway }) => {
  const { task, worker } = await standInTask(gateway);
  worker.onEnter = async () => {
    await task.post('report', { status: 'completed', summary: 'Quick.' }, worker.token);
    await worker.takePrompt();
    await worker.finish();
  };
  worker.draw();
  await until(async () => (await worker.requests()).requests[0].state === 'completed');
  expect(await task.get()).toMatchObject({ state: 'completed', status_reason: null, summary: 'Quick.' });
});

test('a decision that comes before the submit is committed holds until it is answered', async ({ gateway }) => {
  const { task, worker } = await standInTask(gateway);
  worker.onEnter = async () => {
    await worker.hook('UserPromptSubmit', { prompt: worker.composer });
    await worker.ask('make deploy');
    worker.draw({ composer: '', working: true });
  };
  worker.draw();
  await until(async () => (await task.get()).prompt_state === 'running');
  const decision = await worker.decision();
  const before = await task.get();
  expect(before).toMatchObject({
    state: 'input_required',
    status_reason: { reason: 'decision_required', decision_id: decision.id },
  });
  expect(await task.post('follow-up', { prompt: 'Go on' })).toMatchObject({
    status: 409,
    body: { detail: { details: { decision_id: decision.id } } },
  });
  expect(await task.get()).toEqual(before);
  expect((await worker.requests()).requests).toHaveLength(1);

  await worker.answer(decision, 'allow');
  await task.reaches('working');
});

test('a permission between paste and Enter stays unanswered, and the task goes on after it', async ({ gateway }) => {
  const { task, worker } = await parkedTask(gateway, (worker) => worker.ask('rm -rf build'));
  expect((await task.get()).status_reason.reason).toBe('decision_required');
  expect(await worker.received()).toBe(FIRST);

  await worker.answer(await worker.decision(), 'deny');
  await until(async () => (await task.get()).prompt_state === 'running');
  expect([(await task.get()).state, await worker.received()]).toEqual(['working', `${FIRST}\r`]);
});

test.for(['resume', 'follow-up'])(
  'a submit refused after its paste, with no decision, is recovered by a %s',
  async (way, { gateway }) => {
    const { task, worker } = await standInTask(gateway);
    worker.onKey = () => {};
    worker.onPaste = async (text) => {
      await worker.type('x');
      worker.draw({ composer: text });
    };
    worker.draw();
    await task.reaches('input_required', 'submit_unconfirmed');

    if (way === 'resume') await until(async () => (await worker.resume()).status === 200);
    else expect((await task.post('follow-up', { prompt: OBJECTIVE })).status).toBe(200);
    await until(async () => (await task.get()).prompt_state === 'running');
    expect([(await task.get()).state, await worker.received()]).toEqual(['working', `${FIRST}x\r`]);
    expect((await worker.requests()).requests).toHaveLength(1);
  },
);

test('a canceled task’s pasted text is never sent', async ({ gateway }) => {
  const { task, worker } = await parkedTask(gateway, (worker) => worker.ask('make'));
  expect((await task.post('cancel')).body.state).toBe('canceled');
  await worker.answer(await worker.decision(), 'deny');
  const { id } = (await worker.state()).parked_submission;
  await until(() => gateway.core.agents.get(worker.id).canResume(id));
  expect((await worker.requests()).requests[0]).toMatchObject({
    state: 'parked',
    detail: expect.stringMatching(/Resume or discard/),
  });
  expect(await worker.received()).not.toContain('\r');
});

test('a follow-up that cannot be saved sends no parked text on', async ({ gateway }) => {
  const { task, worker } = await parkedTask(gateway, (worker) => worker.type('\x1b[C'));
  const { id } = (await worker.state()).parked_submission;
  await until(() => gateway.core.agents.get(worker.id).canResume(id));

  const { store } = gateway.core;
  const transaction = store.transaction.bind(store);
  store.transaction = (work) => {
    store.transaction = transaction;
    return transaction(() => {
      work();
      throw new Refusal('unavailable', 'The disk is full.');
    });
  };
  expect((await task.post('follow-up', { prompt: 'More' })).status).toBe(503);
  expect((await worker.requests()).requests).toMatchObject([{ state: 'parked' }]);
  expect(await worker.received()).not.toContain('\r');
});

test("a task is canceled, and its agent interrupted, even when that agent's queue is full", async ({ gateway }) => {
  const { task, worker } = await workingTask(gateway);
  const add = () =>
    gateway.core.queues.of(worker.id).add({ kind: 'submit_prompt', prompt: 'More', source: 'queue', caller: GATEWAY });
  gateway.core.store.transaction(() => Array.from({ length: 499 }, add));
  expect(add).toThrow(/queue is full/);

  expect((await task.post('cancel')).body.state).toBe('canceled');
  expect((await worker.requests()).requests.at(-1)).toMatchObject({ kind: 'interrupt' });
});

test('a turn with no report asks for a follow-up, which also lifts the pause after a failure', async ({ gateway }) => {
  const { task, worker } = await workingTask(gateway);
  await worker.finish('Which delay?');
  expect((await task.post('wait')).body).toMatchObject({
    status_reason: { reason: 'turn_ended_without_report' },
    reply: 'Which delay?',
  });
  expect((await task.post('follow-up', { prompt: 'one' })).body.state).toBe('working');
  await until(async () => (await task.get()).prompt_state === 'running');

  await task.post('follow-up', { prompt: 'two' });
  await worker.hook('StopFailure', { error: 'rate_limit' });
  worker.draw({ working: false });
  expect((await task.reaches('input_required', 'turn_ended_without_report')).detail).toMatch(/usage limit/);
  await task.post('follow-up', { prompt: 'three' });
  await until(async () => (await task.get()).prompt_state === 'running');
  expect(worker.taken.slice(1)).toEqual(['one', 'two']);
});

test('canceling interrupts the turn and drops the follow-ups', async ({ gateway }) => {
  const { task, worker } = await workingTask(gateway);
  await task.post('follow-up', { prompt: 'later' });
  await task.post('cancel');
  await until(() => worker.events().some(({ kind }) => kind === 'control_keys_sent'));
  expect((await worker.requests()).requests[1]).toMatchObject({ prompt: 'later', state: 'canceled' });
});

test('a failed spawn, an exit, a closed pane and an agent that is never ready each fail the task', async ({
  gateway,
}) => {
  const missing = await create(gateway, { profile: 'practice', command: ['no-such-program'] });
  expect((await missing.reaches('failed', 'spawn_failed')).detail).toMatch(/no-such-program/);
  const exiting = await create(gateway, { profile: 'practice', command: ['sh', '-c', 'exit 3'] });
  expect((await exiting.reaches('failed', 'agent_exited')).detail).toMatch(/code 3/);
  const closed = await create(gateway, SILENT);
  await gateway.call('DELETE', `/v1/agents/${closed.created.agent_id}`);
  await closed.reaches('failed', 'agent_exited');
  await configure(gateway, { ready_timeout_seconds: 1 });
  await (await create(gateway, SILENT)).reaches('failed', 'ready_timeout');
});

test('a task waits, past its time-out, behind a screen that no rule knows, and needs the user', async ({ gateway }) => {
  await configure(gateway, { ready_timeout_seconds: 4 });
  // The time-out runs while the screen is blank, so the question is drawn ahead of the stand-in's slow start.
  const asking = ['sh', '-c', String.raw`printf 'Make auto mode your default?\n> Yes\n  No\n'; exec "$@"`, 'sh'];
  const { task, worker } = await standInTask(gateway, asking);
  expect((await task.reaches('input_required', 'agent_held_up')).detail).toContain('Answer or close it');
  // The time-out starts again once the question has gone.
  await configure(gateway, { ready_timeout_seconds: 60 });
  worker.draw({ overlay: null });
  await task.reaches('working');
});

test('what could never be a task is refused, and a pane cannot choose the command', async ({ gateway, agent }) => {
  const status = async (objective: string, spec: object, token?: string) =>
    (await gateway.call('POST', '/v1/tasks', { objective, agent: spec }, token)).status;
  expect(await status(' \n', PRACTICE)).toBe(422);
  expect(await status('a\x1b[201~', PRACTICE)).toBe(422);
  expect(await status('a', { profile: 'shell' })).toBe(422);
  expect(await status('a', PRACTICE, agent.token)).toBe(403);
  expect(await status('/permissions', { profile: 'practice' }, agent.token)).toBe(403);
  expect(await gateway.operate('tasks.list')).toEqual({ tasks: [] });
});

test('tasks beyond the limit stay pending, and start in order', async ({ gateway }) => {
  await configure(gateway, { at_once: 1 });
  const [first, second, third] = [
    await create(gateway, SILENT),
    await create(gateway, SILENT),
    await create(gateway, SILENT),
  ];
  expect(second.created).toMatchObject({ state: 'pending', agent: null });
  await first.post('cancel');
  await until(async () => (await second.get()).agent);
  expect((await third.get()).agent).toBeNull();
});

test('a request id makes one task, under overlapping calls and after a crash, and nothing is sent twice', async ({
  gateway,
}) => {
  const request = { objective: 'Be slow', client_request_id: 'once' };
  const [task, ...repeats] = await Promise.all([1, 2, 3].map(() => create(gateway, PRACTICE, request)));
  expect(repeats.map(({ id }) => id)).toEqual([task.id, task.id]);
  await task.reaches('working');

  // The data folder as a kill would leave it: no shut-down has touched it.
  const home = join(gateway.home, 'crashed');
  mkdirSync(home);
  cpSync(gateway.dataDir, join(home, 'data'), { recursive: true, filter: (path) => !path.endsWith('gateway.json') });
  const next = await startGateway({ home });
  try {
    const again = await create(next, { ...PRACTICE, cwd: gateway.cwd }, request);
    expect(again.created).toMatchObject({ id: task.id, status_reason: { reason: 'turn_ended_without_report' } });
    const different = { ...request, objective: 'Be quick', agent: PRACTICE };
    expect((await next.call('POST', '/v1/tasks', different)).status).toBe(409);
    const worker = next.attach({ id: task.created.agent_id, name: task.created.agent });
    await worker.ready();
    expect((await worker.requests()).requests).toMatchObject([{ state: 'failed' }]);
    expect(next.core.agents.list()).toHaveLength(1);
    expect((await again.post('follow-up', { prompt: 'Carry on' })).body.state).toBe('working');
    await worker.shows('Carry on');
  } finally {
    await next.stop();
  }
});

test('a worktree shows its diff, and is removed only when the task is over and no work would be lost', async ({
  gateway,
}) => {
  expect((await create(gateway, SILENT, { worktree: true })).created.detail).toMatch(/needs a git repository/);
  makeRepository(gateway.cwd);
  const task = await create(gateway, SILENT, { worktree: { branch: 'fix' } });
  const { path } = task.created.worktree;
  expect(gateway.core.agents.get(task.created.agent_id).view().cwd).toBe(path);
  const remove = () => gateway.call('DELETE', `/v1/tasks/${task.id}/worktree`);
  expect((await remove()).body.detail.detail).toMatch(/not over/);

  writeFileSync(join(path, 'notes.md'), 'new\n');
  expect((await gateway.call('GET', `/v1/tasks/${task.id}/diff`)).body.diff).toContain('+new');
  await task.post('cancel');
  expect((await remove()).body.detail.detail).toMatch(/uncommitted work/);
  git(path, 'add', '.');
  git(path, 'commit', '-m', 'Add notes');
  expect((await remove()).body.worktree.removed).toBe(true);
  expect([existsSync(path), git(gateway.cwd, 'show', 'fix:notes.md')]).toEqual([false, 'new']);
});

test('a pane’s follow-up does not release the operator’s prompts after a failed turn', async ({ gateway, agent }) => {
  const { task, worker } = await workingTask(gateway);
  const id = await worker.enqueue('then deploy');
  await worker.hook('StopFailure', { error: 'server_error' });
  worker.draw({ working: false });
  await until(async () => (await worker.requests()).paused);

  expect((await task.post('follow-up', { prompt: 'carry on' }, agent.token)).status).toBe(200);
  expect((await worker.requests()).paused).toMatch(/failed/);
  await task.post('follow-up', { prompt: 'carry on' });
  await worker.request(id, 'running');
});
