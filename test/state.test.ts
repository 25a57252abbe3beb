/** What the gateway says about an agent, and why. */
import { test as alone, expect } from 'vitest';
import { test } from './support/fixtures.ts';
import { startGateway } from './support/gateway.ts';
import { pasted, permissionDialog, startStandIn } from './support/stand-in.ts';

// The callers, the core and the agent share this process. Beside other tests, the winner can miss its 4 s deadline.
alone.for(['ready_only', 'if_no_pending'])(
  'fifty callers at once dispatch one prompt under %s',
  async (policy, { onTestFinished }) => {
    const gateway = await startGateway();
    onTestFinished(gateway.stop);
    const agent = await startStandIn(gateway);
    if (policy === 'if_no_pending') await agent.prompt('first');
    const before = await agent.received();
    const replies = await Promise.all(
      Array.from({ length: 50 }, (_, index) => agent.prompt(`caller ${index}`, policy)),
    );

    const winner = replies.findIndex(({ status }) => status === 200);
    expect(replies.filter(({ status }) => status === 409)).toHaveLength(49);
    expect(await agent.received()).toBe(`${before}${pasted(`caller ${winner}`)}\r`);
  },
);

test('a menu that no rule knows is unknown, gets no byte, and says so', async ({ gateway }) => {
  const agent = await startStandIn(gateway, { hooks: false });
  agent.draw({ overlay: ['A new release is out.', '', '(*) Upgrade now', '( ) Later'] });
  await agent.until(async () => (await agent.state()).turn.phase === 'unknown');

  const [strict, lax] = [await agent.prompt('hello'), await agent.prompt('hello', 'if_no_pending')];
  expect([strict.body.detail.error_code, lax.body.detail.error_code]).toEqual(['not_ready', 'pending_input_unknown']);
  expect(strict.body.detail.detail).toContain("diagnostics.rule='unrecognised'");
  expect(await agent.received()).toBe('');
});

test('an idle reminder after the turn changes nothing', async ({ agent }) => {
  await agent.prompt('first');
  await agent.finish();
  await agent.ready();
  const recorded = agent.events().length;
  await agent.hook('Notification', { notification_type: 'idle_prompt', message: 'Claude is waiting for your input' });

  expect((await agent.state()).submit_ready).toBe(true);
  expect(
    agent
      .events()
      .slice(recorded)
      .filter(({ kind }) => kind !== 'submission_changed'),
  ).toEqual([]);
});

test('a malformed hook is refused, and the pane says why until a good one comes', async ({ agent, gateway }) => {
  expect((await gateway.call('POST', '/v1/hooks/claude', ['no', 'event'], agent.token)).status).toBe(422);
  expect((await agent.state()).observation_channels).toMatchObject([
    { state: 'error', detail: expect.stringContaining('hook') },
  ]);
  await agent.hook('SessionStart');
  expect((await agent.state()).observation_channels).toMatchObject([{ state: 'active' }]);
});

test('a prompt that was admitted as ready and then queued is flagged', async ({ agent }) => {
  agent.onEnter = async () => agent.draw({ composer: '', queue: [agent.composer], working: true });
  const { id } = (await agent.prompt('hello')).body.submission;

  expect(agent.events()).toContainEqual(expect.objectContaining({ kind: 'admission_mismatch', submission_id: id }));
});

test('a queued prompt that the agent hands back is parked', async ({ agent }) => {
  await agent.prompt('first');
  const { id } = (await agent.prompt('second', 'always')).body.submission;
  agent.draw({ composer: 'second', queue: [], working: false });

  expect(await agent.until(async () => (await agent.state()).parked_submission)).toEqual({ id, reason: 'handed_back' });
});

test("a user's long draft is not mistaken for a queued prompt that came back", async ({ agent, gateway }) => {
  await agent.prompt('first');
  const { id } = (await agent.prompt('second', 'always')).body.submission;
  agent.draw({ composer: 'my own words '.repeat(100) });
  await agent.shows('[Pasted text');
  agent.draw({ queue: [] });
  await agent.until(async () => (await agent.state()).surface.pending_input === 'no');

  expect((await gateway.call('GET', `/v1/submissions/${id}`)).body.state).toBe('confirmed');
});

test('send-keys stops at a dialog that one of its own keys opened', async ({ agent, gateway }) => {
  agent.onEnter = async () => agent.draw({ overlay: permissionDialog('make') });
  const { status, body } = await gateway.call('POST', `${agent.base}/control/send-keys`, {
    sequence: 'go<[Enter]><[Enter]>',
  });

  expect([status, body.detail.error_code, body.detail.details.keys_sent]).toEqual([409, 'AGENT_BUSY', 2]);
  expect(await agent.received()).toBe('go\r');
});

test('the event stream resumes after Last-Event-ID, and says who answered', async ({ agent, gateway }) => {
  const { decision } = await agent.ask('make');
  const opened = agent.events().find(({ kind }) => kind === 'decision_opened');
  const headers = { authorization: `Bearer ${gateway.token}`, 'last-event-id': String(opened.id - 1) };
  const listeners = gateway.core.events.listenerCount;
  const response = await fetch(`${gateway.url}/v1/events`, { headers });
  await agent.answer(decision, 'deny');

  let text = '';
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (/decision_closed.*\n\n/.test(text)) break;
  }
  expect(
    [...text.matchAll(/^id: (\d+)\ndata: (.*)$/gm)].map(([, id, data]) => [Number(id), JSON.parse(data)]),
  ).toMatchObject([
    [opened.id, { kind: 'decision_opened', decision_id: decision.id }],
    [opened.id + 1, { kind: 'decision_closed', answered_by: 'gateway', option_id: 'deny' }],
  ]);
  await agent.until(() => gateway.core.events.listenerCount === listeners);
});
