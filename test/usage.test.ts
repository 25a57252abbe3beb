/** An agent's usage, and a queue that goes on when its limit resets. */
import { expect, test as testAlone } from 'vitest';
import { NO_USAGE } from '../src/shared/usage.ts';
import { cliOf } from './support/cli.ts';
import { FakeCalendar, test, waiting } from './support/dated.ts';
import { type Gateway, startGateway } from './support/gateway.ts';
import { CHANGES, startKept, witnessed } from './support/kept.ts';
import { type StandIn, startStandIn } from './support/stand-in.ts';

const RESET = '2100-01-01T12:00:00.000Z';
const GOES_ON = '2100-01-01T12:02:00.000Z';
const CONTINUE = expect.stringMatching(/^A usage limit stopped your last turn/);

const LIMIT_MENU = [
  '─'.repeat(80),
  ' What do you want to do?',
  '',
  ' \x1b7❯ 1. Stop and wait for limit to reset',
  '   2. Upgrade your plan',
  '',
  ' enter to confirm · esc to cancel\x1b8',
];

const viewOf = async (gateway: Pick<Gateway, 'call'>) => (await gateway.call('GET', '/v1/agents')).body.agents[0];
const timedResume = (gateway: Gateway, agent: { base: string }, method: string, body?: object) =>
  gateway.call(method, `${agent.base}/timed-resume`, body);

function measure(agent: StandIn, percentUsed: number) {
  const rateLimits = [
    { kind: 'five_hour', percentUsed, resetsAt: RESET },
    { kind: 'seven_day', percentUsed: 12, resetsAt: '2100-01-05T00:00:00.000Z' },
  ];
  const context = { tokens: 50_000, window: 200_000, percent: 25 };
  return agent.hook('Measure', { measure: { context, cost: { usd: 1.5 }, rateLimits } });
}

/** Queues the prompts, and has the first meet a limit. Gives their ids. */
async function hitLimit(agent: StandIn, ...prompts: string[]) {
  const ids = [];
  for (const prompt of prompts) ids.push(await agent.enqueue(prompt));
  await agent.request(ids[0], 'running');
  await measure(agent, 100);
  await agent.hook('StopFailure', { error: 'rate_limit' });
  agent.draw({ working: false });
  await agent.request(ids[0], 'failed');
  return ids;
}

/** Lets the date come, as it does for a machine that slept through it. */
function reach(calendar: FakeCalendar, time: string) {
  calendar.sleep(Date.parse(time) - calendar.now() - 10_000);
  return calendar.pass(10_000);
}

async function finishTurn(agent: StandIn, count: number) {
  await agent.until(() => agent.working && agent.taken.length === count);
  await agent.finish();
}

test('only what is reported is known, and a new conversation starts afresh', async ({ gateway, agent }) => {
  expect((await viewOf(gateway)).usage).toEqual(NO_USAGE);
  await agent.hook('Measure', { measure: { context: { tokens: -1, window: 'big' }, cost: 3, rateLimits: [7] } });
  expect((await viewOf(gateway)).usage).toEqual(NO_USAGE);

  await measure(agent, 37);
  const { stdout } = await cliOf(gateway)('usage');
  expect(stdout).toMatch(/25% full \(50K of 200K tokens\) +\$1\.50 +37% of the 5-hour limit used.*12% of the weekly/);
  await agent.hook('SessionStart', { source: 'clear', session_id: 'next' });
  expect((await viewOf(gateway)).usage).toMatchObject({ context_tokens: null, cost_usd: null, allowances: [{}, {}] });
});

test('at the reset the queue goes on, behind any menu, and sends each prompt once', async ({
  gateway,
  agent,
  calendar,
}) => {
  const [, second] = await hitLimit(agent, 'one', 'two');
  expect(await viewOf(gateway)).toMatchObject({
    usage: { limit: { resets_at: RESET, retries: false } },
    queue: { paused: expect.stringMatching(/^The agent hit a usage limit\. It resets on .*Jan/), resumes_at: null },
  });
  agent.draw({ overlay: LIMIT_MENU });
  await agent.decision();
  const before = await agent.received();

  await timedResume(gateway, agent, 'PUT', {});
  expect((await cliOf(gateway)('queue', 'resume-later', agent.name, '--json').json()).resumes_at).toBe(GOES_ON);
  expect(await waiting(agent)).toEqual([CONTINUE, 'two']);
  await reach(calendar, RESET);
  expect((await viewOf(gateway)).queue.resumes_at).toBe(GOES_ON);
  await reach(calendar, GOES_ON);
  expect(await agent.requests()).toMatchObject({ paused: null, waiting_for: expect.stringMatching(/your decision/) });
  expect(await agent.received()).toBe(before);

  agent.draw({ overlay: null });
  await finishTurn(agent, 2);
  await finishTurn(agent, 3);
  await agent.request(second, 'completed');
  expect([agent.taken, (await viewOf(gateway)).usage.limit]).toEqual([['one', CONTINUE, 'two'], null]);
});

test('the prompt to continue does not become what the pane is about', async ({ gateway, agent, calendar }) => {
  await hitLimit(agent, 'Paint the door');
  await timedResume(gateway, agent, 'PUT', {});
  await reach(calendar, GOES_ON);
  await finishTurn(agent, 2);
  expect([agent.taken[1], (await viewOf(gateway)).glance.subject]).toEqual([CONTINUE, 'Paint the door']);
});

test('`list` and `overview` call a limit by its name, with its reset', async ({ gateway, agent }) => {
  const cli = cliOf(gateway);
  const printed = async () => {
    const [list, overview] = await Promise.all([cli('list'), cli('overview', '--inbox')]);
    return [list.stdout.split('\n')[1], overview.stdout];
  };
  await hitLimit(agent, 'one');
  await agent.ready();
  expect(await printed()).toEqual([
    expect.stringMatching(/ usage limit .* It resets on .*Jan.*\d:\d\d/),
    expect.stringMatching(/^\S+: usage limit .*\n {2}Usage limit\. It resets on .*Jan.*\n$/),
  ]);
  await timedResume(gateway, agent, 'PUT', {});
  agent.draw({ overlay: LIMIT_MENU });
  await agent.decision();
  expect(await printed()).toEqual([
    expect.stringMatching(/ needs you .* Usage limit\. The queue resumes on /),
    expect.stringMatching(/^\S+: needs you .*\n {2}Asks .*\n {2}Usage limit\. The queue resumes on .*Jan.*\n$/),
  ]);
}, 120_000);

test('a limit that comes after the time was set drops that time', async ({ gateway, agent }) => {
  const [first] = [await agent.enqueue('one'), await agent.enqueue('two')];
  await agent.request(first, 'running');
  await timedResume(gateway, agent, 'PUT', { at: '2099-01-01T00:00:00Z' });
  await measure(agent, 100);
  await agent.hook('StopFailure', { error: 'rate_limit' });
  await agent.request(first, 'failed');
  expect((await viewOf(gateway)).queue).toMatchObject({ resumes_at: null, paused: expect.stringMatching(/resets/) });
});

test('a prompt to continue that meets a limit within its turn is followed by another', async ({
  gateway,
  agent,
  calendar,
}) => {
  await hitLimit(agent, 'one', 'two');
  await timedResume(gateway, agent, 'PUT', {});
  await reach(calendar, GOES_ON);
  await agent.request((await agent.requests()).requests[1].request_id, 'running');
  agent.draw({ overlay: LIMIT_MENU.with(1, ' Usage limit reached') });
  await agent.until(async () => (await viewOf(gateway)).usage.limit);
  await timedResume(gateway, agent, 'PUT', { at: '2100-01-02T00:00:00Z' });
  expect(await waiting(agent)).toEqual([CONTINUE, 'two']);
});

test('once it is canceled, the queue stays paused with its own prompts', async ({ gateway, agent, calendar }) => {
  await hitLimit(agent, 'one', 'two');
  await timedResume(gateway, agent, 'PUT', {});
  expect((await cliOf(gateway)('queue', 'resume-later', agent.name, '--cancel')).status).toBe(0);
  await reach(calendar, GOES_ON);
  expect((await agent.requests()).paused).toMatch(/usage limit/);
  expect(await waiting(agent)).toEqual(['two']);
});

test('a prompt that is queued before the reset waits', async ({ agent }) => {
  await hitLimit(agent, 'one');
  await agent.ready();
  await agent.enqueue('early');
  expect([(await agent.requests()).paused, await waiting(agent)]).toEqual([expect.stringMatching(/limit/), ['early']]);
});

test('the first prompt after the reset goes by itself', async ({ agent, calendar }) => {
  await hitLimit(agent, 'one');
  await agent.ready();
  await reach(calendar, GOES_ON);
  await agent.request(await agent.enqueue('late'), 'running');
  expect(agent.taken).toEqual(['one', 'late']);
});

test.for([
  ['Stop', GOES_ON],
  ['StopFailure', null],
])('after a turn between that ends in %s, nothing is left to continue', async ([ending, at], { gateway, agent }) => {
  await hitLimit(agent, 'one', 'two');
  await timedResume(gateway, agent, 'PUT', {});
  await agent.ready();
  await agent.prompt('Use the other model.');
  await agent.hook(ending, { error: 'server_error' });
  agent.draw({ working: false });
  await agent.ready();
  expect(await waiting(agent)).toEqual(['two']);
  expect((await viewOf(gateway)).queue).toMatchObject({ resumes_at: at, paused: expect.any(String) });
});

test('the prompt to continue never goes into another conversation', async ({ gateway, agent, calendar }) => {
  await hitLimit(agent, 'one', 'two');
  await timedResume(gateway, agent, 'PUT', {});
  await agent.hook('SessionStart', { source: 'clear', session_id: 'next' });
  await reach(calendar, GOES_ON);
  expect([await waiting(agent), agent.taken]).toEqual([['two'], ['one']]);
  expect((await viewOf(gateway)).queue).toMatchObject({ resumes_at: null, paused: expect.stringMatching(/has left/) });
});

test('a reset that is told after the turn has ended still reaches the pause', async ({ agent }) => {
  const [first] = [await agent.enqueue('one'), await agent.enqueue('two')];
  await agent.request(first, 'running');
  await agent.hook('StopFailure', { error: 'rate_limit' });
  expect((await agent.requests()).paused).toBe('The agent hit a usage limit.');
  await measure(agent, 100);
  expect((await agent.requests()).paused).toMatch(/It resets on /);
});

test('with no reset known, it asks for a time', async ({ gateway, agent }) => {
  expect((await timedResume(gateway, agent, 'PUT', {})).body.detail.detail).toMatch(/not at a usage limit/);
  await agent.request(await agent.enqueue('one'), 'running');
  await measure(agent, 37);
  await agent.hook('StopFailure', { error: 'rate_limit' });
  expect((await timedResume(gateway, agent, 'PUT', {})).body.detail.detail).toMatch(/has not said when/);
  expect((await timedResume(gateway, agent, 'PUT', { at: RESET })).body.resumes_at).toBe(RESET);
});

test('a time that passes while Interlock is stopped is kept at the next start', async ({ gateway: { home } }) => {
  const [calendar, own] = [new FakeCalendar(), `${home}/own`];
  const { spec, heard } = witnessed(own);
  let gateway = await startGateway({ home: own, calendar });
  try {
    const agent = await gateway.launch(spec);
    await timedResume(gateway, agent, 'PUT', { at: RESET });
    const id = await agent.enqueue('hello');
    await gateway.stop();
    await reach(calendar, RESET);
    gateway = await startGateway({ home: own, calendar });
    await gateway.attach(agent).request(id, 'completed');
    expect(heard()).toEqual(['hello']);
  } finally {
    await gateway.stop();
  }
});

// A served core is cleaned up through the running test, which is ambiguous among concurrent ones.
testAlone('the usage, the limit and the time outlast a change of core', async () => {
  const gateway = await startKept();
  try {
    const agent = await startStandIn(gateway);
    await hitLimit(agent, 'one', 'two');
    await timedResume(gateway, agent, 'PUT', {});
    const { usage, queue } = await viewOf(gateway);
    for (const how of CHANGES) {
      await gateway.changeCore(how);
      expect(await viewOf(gateway)).toMatchObject({ usage, queue });
    }
    expect([usage.cost_usd, usage.limit.resets_at, queue.resumes_at]).toEqual([1.5, RESET, GOES_ON]);
  } finally {
    await gateway.stop();
  }
});

testAlone(
  'a time that is set after a turn was cut short lasts, until a later turn is cut short',
  async () => {
    let gateway = await startKept();
    try {
      const agent = await gateway.launch(witnessed(gateway.home).spec);
      const stopAndStart = async () => {
        await gateway.stop();
        gateway = await startKept(gateway.home);
      };
      const cutTurnShort = async () => {
        const pane = gateway.attach(agent);
        await pane.ready();
        await pane.prompt('test');
        await pane.decision();
        await stopAndStart();
      };
      await cutTurnShort();
      expect((await viewOf(gateway)).state.last_turn.source).toBe('restart');
      await timedResume(gateway, agent, 'PUT', { at: RESET });
      await gateway.changeCore('restart');
      await stopAndStart();
      expect((await viewOf(gateway)).queue.resumes_at).toBe(RESET);
      await cutTurnShort();
      expect((await viewOf(gateway)).queue.resumes_at).toBeNull();
    } finally {
      await gateway.stop();
    }
  },
  120_000,
);
