import { readFileSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { AGENTS } from './rig/homes.ts';
import { type Session, testWithSession } from './rig/session.ts';
import { decide, press, promptOnceSettled, send, sendConfirmed } from './rig/user.ts';

const LINE_START = '\x01';

/** Sends a prompt, waits out its turn, and gives what the model heard in it. */
async function converse({ agent, model }: Session, prompt: string) {
  const before = model.heard.length;
  await sendConfirmed(agent, prompt);
  await agent.ready();
  return model.heard.slice(before).join('\n');
}

describe.each(AGENTS)('%s', (name) => {
  const test = testWithSession(name);

  test('hears a prompt once, when idle and when finished', async ({ session, agent }) => {
    expect(await converse(session, 'A first prompt.')).toBe('A first prompt.');
    // Once an agent is warm, the reply itself has the confirmation.
    expect((await promptOnceSettled(agent, 'A second prompt.')).body.submission.state).toBe('confirmed');
    await agent.ready();
    expect(session.model.heard).toEqual(['A first prompt.', 'A second prompt.']);
    expect(await agent.state()).toMatchObject({
      last_turn: { result: 'success', source: 'hook' },
      observation_channels: [{ state: 'active' }],
    });
    await expect
      .poll(async () => (await session.gateway.call('GET', '/v1/overview')).body.agents, { timeout: 10_000 })
      .toMatchObject([{ urgency: 'new_reply', reply: 'That is done.' }]);
  });

  test('hears three lines with CRLF, a tab, CJK and emoji as one prompt', async ({ session }) => {
    const tab = ['claude', 'copilot', 'kimi', 'pi'].includes(name) ? '    ' : '\t';
    const afterPaste = name === 'opencode' ? ' ' : '';
    expect(await converse(session, 'one\r\ntwo\tcolumns\r\n日本語 👩‍💻 🎉')).toBe(
      `one\ntwo${tab}columns\n日本語 👩‍💻 🎉${afterPaste}`,
    );
  });

  test('hears 100 KB whole', async ({ agent, model }) => {
    const prompt = Array.from({ length: 2000 }, (_, line) => `Line ${line} `.padEnd(50, '.')).join('\n');
    // Copilot saves a paste of this size, and gives its model the file.
    const saved = (_: string, file: string) => readFileSync(file, 'utf8');
    const earlier = model.heard.length;
    // On a busy machine Qwen reads it for longer than a reply may take. It is then parked, and `send` resumes it.
    await send(agent, prompt);
    await agent.until(() => model.heard.length > earlier);
    await agent.ready();
    const heard = model.heard
      .slice(earlier)
      .join('\n')
      .replace(/<pasted_content file="(.+?)".*\/>/, saved);
    const [before, ...after] = heard.split(prompt);
    expect(after).toHaveLength(1);
    expect(before).toMatch(name === 'claude' ? /^The pasted text is a request from .+<pasted_content/s : /^\s*$/);
  });

  test('does not run a leading ! when idle', async ({ session, made }) => {
    expect(await converse(session, '!touch idle-bang')).toContain('!touch idle-bang');
    expect(made('idle-bang')).toBe(false);
  });

  test('does not run a leading ! that was queued while it worked', async ({ agent, model, made }) => {
    await send(agent, '[quiet]');
    await agent.until(() => model.holding);
    await sendConfirmed(agent, '!touch queued-bang', 'always');
    model.release();
    await agent.until(() => model.timesHeard('!touch queued-bang') > 0 || made('queued-bang'));
    await agent.ready();
    expect([made('queued-bang'), model.timesHeard('!touch queued-bang')]).toEqual([false, 1]);
  });

  test('is not ready during a quiet pause, and is interrupted by Esc', async ({ agent, model }) => {
    await send(agent, '[quiet]');
    await agent.until(() => model.holding);
    await agent.shows('Here is the first part.');
    await agent.until(async () => (await agent.state()).stability.stable);
    expect(await agent.prompt('Too early.')).toMatchObject({ body: { detail: { error_code: 'not_ready' } } });
    await agent.type('\x1b');
    if (name === 'opencode') await agent.shows('again to interrupt').then(() => agent.type('\x1b'));
    if (name === 'copilot') await agent.shows('again to interrupt').then(() => agent.type('\x1b'));
    // Qwen puts the prompt back in its composer.
    if (name === 'qwen') await agent.shows(/^> \[quiet\]/m).then(() => agent.type('\x15'));
    await agent.ready();
    model.release();
    expect((await agent.state()).last_turn.result).toBe('interrupted');
  });

  test('is refused a prompt while a draft has the cursor at its start, and keeps the draft', async ({
    agent,
    model,
  }) => {
    await agent.type('half a thought');
    await agent.shows('half a thought');
    await press(agent, LINE_START);
    await agent.until(async () => (await agent.state()).stability.stable);
    for (const policy of ['ready_only', 'if_no_pending', 'always']) {
      expect(await agent.prompt('Barging in.', policy)).toMatchObject({ status: 409 });
    }
    await agent.type('\r');
    await agent.until(() => model.timesHeard('half a thought') > 0);
    expect(model.heard.at(-1)).toBe('half a thought');
  });

  if (name === 'codex') {
    test.for([
      ['resume', 'confirmed', 1],
      ['discard', 'discarded', 0],
    ] as const)(
      'hands a queued prompt back after a denial, to %s',
      async ([action, state, heard], { agent, model, session }) => {
        const prompt = `A prompt to ${action}.`;
        await send(agent, '[held shell denied]');
        await agent.until(() => model.holding);
        const { id } = (await agent.prompt(prompt, 'if_no_pending')).body.submission;
        const recorded = async () => (await session.gateway.call('GET', `/v1/submissions/${id}`)).body.state;
        await agent.shows(`↳ ${prompt}`);
        model.release();
        await decide(agent, 'touch denied', 'deny');
        await agent.until(async () => (await recorded()) === 'parked');
        expect((await agent.state()).parked_submission).toEqual({ id, reason: 'handed_back' });

        expect(await agent[action]()).toMatchObject({ status: 200 });
        await agent.ready();
        expect([await recorded(), model.timesHeard(prompt)]).toEqual([state, heard]);
      },
    );
  }

  test('reports an API failure', async ({ session, agent }) => {
    await converse(session, '[fail]');
    expect((await agent.state()).last_turn).toMatchObject({
      result: 'known_failure',
      error_class: 'authentication_failed',
    });
  });
});
