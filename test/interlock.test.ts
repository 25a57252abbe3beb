/** The promise itself, byte for byte, on a real PTY: no automatic key reaches a dialog. */
import { describe, expect } from 'vitest';
import { test } from './support/fixtures.ts';
import { pasted, permissionDialog, type StandIn } from './support/stand-in.ts';

const BUSY_AFTER_PASTE = {
  error_code: 'AGENT_BUSY',
  sent: false,
  details: { stage: 'delayed_enter', paste_delivered: true },
};
const call = (command: string) => ({ tool_name: 'Bash', tool_input: { command }, tool_use_id: command });

/** The permission hook comes only once the paste has been received. The screen shows nothing but the pasted text. */
function askOnPaste(agent: StandIn) {
  agent.onPaste = async (text) => {
    await agent.ask('rm -rf build');
    agent.draw({ composer: text });
  };
}

describe.for(['ready_only', 'if_no_pending', 'always'])('under %s', (policy) => {
  test('a permission between paste and Enter gets no key', async ({ agent }) => {
    askOnPaste(agent);
    const { status, body } = await agent.prompt('next step', policy);

    const [decision, ...others] = await agent.decisions();
    expect(status).toBe(409);
    expect(body.detail).toMatchObject(BUSY_AFTER_PASTE);
    expect(body.detail.details).toMatchObject({ reason: 'decision_pending', decision_id: decision.id });
    expect(await agent.received()).toBe(pasted('next step'));
    expect([decision.detail, others]).toEqual(['rm -rf build', []]);
    expect((await agent.state()).parked_submission).toEqual({
      id: body.detail.details.submission_id,
      reason: 'decision_pending',
    });
  });

  test('a permission before the retried Enter gets no key', async ({ agent }) => {
    agent.onEnter = () => agent.ask('rm -rf build');
    const { body } = await agent.prompt('next step', policy);

    expect(body.detail).toMatchObject(BUSY_AFTER_PASTE);
    expect(await agent.received()).toBe(`${pasted('next step')}\r`);
    expect(await agent.decisions()).toHaveLength(1);
  });

  test('a pending decision refuses with nothing written', async ({ agent }) => {
    const { decision } = await agent.ask('rm -rf build');
    const { status, body } = await agent.prompt('next step', policy);

    expect([status, body.detail.details.decision_id]).toEqual([409, decision.id]);
    expect(body.detail.error_code).toBe(policy === 'always' ? 'AGENT_BUSY' : 'not_ready');
    expect(body.detail.detail).toContain(policy === 'always' ? 'decision.pending' : "hook.turn_phase='blocked'");
    expect(await agent.received()).toBe('');
  });

  test('a draft is left as it is', async ({ agent }) => {
    await agent.type('half a thought');
    await agent.shows('half a thought');
    await agent.until(async () => (await agent.state()).stability.stable);
    const { body } = await agent.prompt('next step', policy);

    expect(body.detail.error_code).toBe(policy === 'always' ? 'AGENT_BUSY' : 'draft_present');
    expect(await agent.received()).toBe('half a thought');
  });
});

test('a first Enter that works after its retry was refused is reported as sent', async ({ agent }) => {
  agent.onEnter = async () => {
    await agent.ask('rm -rf build');
    await agent.until(async () => (await agent.state()).parked_submission);
    await agent.takePrompt();
  };

  expect((await agent.prompt('next step')).body.submission.state).toBe('confirmed');
  expect(await agent.received()).toBe(`${pasted('next step')}\r`);
});

test('a dialog that no hook announced gets no key either', async ({ agent }) => {
  agent.onPaste = async () => agent.draw({ overlay: permissionDialog('rm -rf build') });
  const { body } = await agent.prompt('next step');

  expect(body.detail).toMatchObject(BUSY_AFTER_PASTE);
  expect(await agent.received()).toBe(pasted('next step'));
});

test("the fence holds a tool's hook until the prompt has left the composer", async ({ agent }) => {
  await agent.prompt('first');
  let released: Promise<string[]> | undefined;
  agent.onPaste = async (text) => {
    released = agent.hook('PreToolUse', call('make')).then(() => [...agent.queue]);
    agent.draw({ composer: text });
  };
  const { body } = await agent.prompt('second', 'always', { submit_delay_ms: 300 });

  expect(body.submission.state).toBe('confirmed');
  expect(await released).toEqual(['second']);
});

test('a call released earlier is waited for, and its dialog refuses before the paste', async ({ agent }) => {
  await agent.prompt('first');
  await agent.hook('PreToolUse', call('make'));
  const reply = agent.prompt('second', 'always');
  await agent.until(async () => (await agent.state()).refusal_reasons.includes('submission.in_flight=true'));
  await agent.ask('make');

  expect((await reply).body.detail.details).toMatchObject({ stage: 'before_paste', paste_delivered: false });
  expect(await agent.received()).toBe(`${pasted('first')}\r`);
});

test("a key of the user's between paste and Enter parks the prompt", async ({ agent }) => {
  agent.onPaste = async (text) => {
    agent.composer = text;
    await agent.type('x');
  };
  const { body } = await agent.prompt('next step');

  expect(body.detail.details).toMatchObject({ reason: 'user_input', paste_delivered: true });
  expect(await agent.received()).toBe(`${pasted('next step')}x`);
  expect((await agent.state()).parked_submission).toMatchObject({ reason: 'user_input' });
  await agent.shows('next stepx');
  expect([(await agent.resume()).status, (await agent.discard()).status]).toEqual([409, 409]);
  expect(agent.composer).toBe('next stepx');
});

describe('a parked prompt', () => {
  async function park(agent: StandIn, text = 'next step') {
    askOnPaste(agent);
    const { details } = (await agent.prompt(text, 'always')).body.detail;
    await agent.until(async () => (await agent.state()).surface.editing_input === 'yes');
    return details;
  }

  test('stays parked while the decision is pending', async ({ agent }) => {
    await park(agent);
    for (const { body } of [await agent.resume(), await agent.discard()])
      expect(body.detail.error_code).toBe('AGENT_BUSY');
    expect(await agent.received()).toBe(pasted('next step'));
  });

  test('resumes with the Enter alone', async ({ agent }) => {
    const { decision_id, submission_id } = await park(agent);
    await agent.answer({ id: decision_id }, 'deny');

    expect((await agent.resume()).body.submission).toEqual({ id: submission_id, state: 'confirmed' });
    expect(await agent.received()).toBe(`${pasted('next step')}\r`);
  });

  test('resumes when the same text is sent again', async ({ agent }) => {
    const { decision_id, submission_id } = await park(agent);
    await agent.answer({ id: decision_id }, 'deny');

    expect((await agent.prompt('other text', 'always')).body.detail.details.reason).toBe('draft');
    expect((await agent.prompt('next step', 'always')).body.submission.id).toBe(submission_id);
    expect(agent.taken).toEqual(['next step']);
  });

  test('is discarded with Ctrl+U and Delete for each line', async ({ agent }) => {
    const { decision_id } = await park(agent, 'one\ntwo');
    await agent.answer({ id: decision_id }, 'deny');

    expect((await agent.discard()).body.submission.state).toBe('discarded');
    expect(await agent.received()).toBe(`${pasted('one\ntwo')}${'\x15\x1b[3~'.repeat(2)}`);
    await agent.ready();
  });

  test('is not for another pane to resume, even by its text', async ({ agent, gateway }) => {
    await agent.answer({ id: (await park(agent)).decision_id }, 'deny');
    const asPane = async (route: string, body: object) =>
      (await gateway.call('POST', `${agent.base}/control/${route}`, body, agent.token)).status;

    expect([
      await asPane('resume', {}),
      await asPane('prompt', { prompt: 'next step', admission_policy: 'always' }),
    ]).toEqual([403, 409]);
    expect(await agent.received()).toBe(pasted('next step'));
  });

  test('that stopped after its preface gets its text when it resumes', async ({ agent }) => {
    const text = 'a\nb\nc\nd\ne';
    const { decision_id } = await park(agent, text);
    agent.onPaste = async (paste) => agent.draw({ composer: agent.composer + paste });
    await agent.answer({ id: decision_id }, 'deny');

    expect((await agent.resume()).body.submission.state).toBe('confirmed');
    expect(agent.taken).toEqual([expect.stringMatching(/^The pasted text .*a\nb\nc\nd\ne$/)]);
  });

  test('is taken over when the user edits it', async ({ agent, gateway }) => {
    const { submission_id } = await park(agent);
    await agent.type('!');
    await agent.until(async () => (await agent.state()).parked_submission === null);

    expect((await gateway.call('GET', `/v1/submissions/${submission_id}`)).body.state).toBe('taken_over');
  });
});
