/** A hold through the gateway and the command line, and from one core to the next. */
import { test as alone, expect, onTestFinished } from 'vitest';
import { cliOf } from './support/cli.ts';
import { test } from './support/fixtures.ts';
import { CHANGES, startKept, witnessed } from './support/kept.ts';
import { program } from './support/program.ts';
import { startStandIn } from './support/stand-in.ts';

const CALL = { tool_name: 'Bash', tool_input: { command: 'make clean' }, tool_use_id: 'one' };

const hold = (gateway, agent, held: boolean, token?: string) =>
  gateway.call('PUT', `${agent.base}/hold`, { held }, token);
const holdOf = async (gateway, agent) =>
  (await gateway.call('GET', '/v1/agents')).body.agents.find(({ id }) => id === agent.id).hold;

test('a call waits in view until the operator, and no pane, releases it', async ({ gateway, agent }) => {
  await agent.prompt('Clean up.');
  expect((await hold(gateway, agent, true)).body).toEqual({
    held: true,
    hold: { state: 'at_next_call', calls: [], detail: null },
  });
  const reply = agent.hook('PreToolUse', CALL);
  await agent.until(async () => (await holdOf(gateway, agent)).state === 'call_waits');
  expect((await hold(gateway, agent, false, agent.token)).status).toBe(403);
  expect((await holdOf(gateway, agent)).calls).toEqual(['Bash: make clean']);

  await hold(gateway, agent, false);
  expect(await reply).toEqual({});
  expect(agent.events().filter(({ kind }) => kind === 'hold_changed')).toMatchObject([{ held: true }, { held: false }]);
});

test('a hook that cannot be read lets no call past a hold', async ({ gateway, agent }) => {
  await hold(gateway, agent, true);
  const { body } = await gateway.call('POST', '/v1/hooks/claude', 'no payload', agent.token);
  expect(body).toEqual({ refusal: expect.stringContaining('on hold') });
});

test('nothing claims to be held that could still run a tool', async ({ gateway, agent }) => {
  const command = program(gateway.home, 'sleep 100');
  const refusals = [
    [{ profile: 'claude', headless: true, command }, /headless/],
    [{ profile: 'claude', command: [...command, '--bare'] }, /turned off by --bare/],
    [{ command: ['sh'] }, /plain shell/],
  ] as const;
  for (const [spec, why] of refusals) {
    const pane = await gateway.launch(spec);
    const { status, body } = await hold(gateway, pane, true);
    expect([status, await holdOf(gateway, pane)]).toEqual([409, null]);
    expect(JSON.stringify(body)).toMatch(why);
  }

  const silent = await startStandIn(gateway, { hooks: false });
  expect((await hold(gateway, silent, true)).body).toMatchObject({ held: false, hold: { state: 'not_in_force' } });

  await hold(gateway, agent, true);
  await agent.hook('PostToolUse', CALL);
  expect(await holdOf(gateway, agent)).toMatchObject({
    state: 'not_in_force',
    detail: expect.stringContaining('did not announce'),
  });
});

test('`hold --all` holds those that it can, and fails with the others’ reasons', async ({ gateway, agent }) => {
  const cli = cliOf(gateway);
  await gateway.launch({ name: 'batch', profile: 'claude', headless: true, command: program(gateway.home, 'true') });
  const { status, stderr } = await cli('hold', '--all');
  expect([status, (await holdOf(gateway, agent)).state]).toEqual([1, 'at_next_call']);
  expect(stderr).toContain('batch was not held. A headless agent');
  expect((await cli('list')).stdout).toContain('on hold');
  expect(await cli('release', agent.name)).toMatchObject({ status: 0, stdout: `${agent.name} is released.\n` });
  expect((await cli('hold')).status).toBe(2);
});

alone.for(CHANGES)('a call stays on hold through `%s`, and goes on when it is released', async (how) => {
  const gateway = await startKept();
  onTestFinished(gateway.stop);
  const agent = await gateway.launch(witnessed(gateway.home).spec);
  const waits = () => agent.until(async () => (await holdOf(gateway, agent)).calls[0] === 'Run make');
  await agent.ready();
  await hold(gateway, agent, true);
  await agent.prompt('run: make');
  await waits();
  await gateway.changeCore(how);
  await waits();
  expect(await agent.decisions()).toEqual([]);
  await hold(gateway, agent, false);
  expect((await agent.decision()).detail).toBe('make');
});

test('the practice agent’s turn ends when its call times out, with no dialog', async ({ gateway }) => {
  const { spec } = witnessed(gateway.home);
  const agent = await gateway.launch({ ...spec, env: { ...spec.env, INTERLOCK_HOOK_TIMEOUT_SECONDS: '8' } });
  await agent.ready();
  await hold(gateway, agent, true);
  await agent.prompt('run: make');
  await agent.until(async () => (await agent.state()).last_turn.result === 'interrupted');
  expect(await holdOf(gateway, agent)).toMatchObject({ state: 'timed_out', calls: ['Run make'] });
  expect(agent.events().filter(({ kind }) => kind === 'decision_opened')).toEqual([]);
});
