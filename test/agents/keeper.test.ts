/** Each agent goes on through a change of core, in the middle of a turn and in the middle of a permission. */
import { expect, onTestFinished, test } from 'vitest';
import { CHANGES, startKept } from '../support/kept.ts';
import { mainly } from './rig/homes.ts';
import { START_MS, startSession } from './rig/session.ts';
import { decisionAbout, promptOnceSettled, sendConfirmed } from './rig/user.ts';

async function start(name) {
  const session = await startSession(name, undefined, startKept);
  onTestFinished(session.stop);
  return session;
}

test.for(mainly('claude'))(
  '%s outlasts `kill -9` and `restart`, during a turn and during a permission',
  async (name) => {
    const { agent, model, gateway, made } = await start(name);
    const [{ pid }] = await gateway.views();

    for (const [round, how] of CHANGES.entries()) {
      const prompts = [`First ${round}. [held say]`, `Second ${round}. [shell file-${round}]`, `Third ${round}.`];
      const ids = [];
      for (const prompt of prompts) ids.push(await agent.enqueue(prompt));
      await agent.until(() => model.holding);
      const { turn_id } = await agent.until(async () =>
        (await agent.requests()).requests.find((request) => request.request_id === ids[0] && request.turn_id),
      );
      await gateway.changeCore(how);
      expect((await agent.state()).turn).toEqual({ phase: 'active', id: turn_id });
      model.release();
      expect(await agent.request(ids[0], 'completed')).toMatchObject({ turn_id, reply: 'That is done.' });

      await agent.until(async () => (await agent.decision()).detail === `touch file-${round}`);
      const card = await decisionAbout(agent, 'touch');
      await gateway.changeCore(how);
      expect((await agent.prompt('Go on.', 'always')).body.detail.error_code).toBe('AGENT_BUSY');
      await agent.until(async () => (await agent.state()).stability.stable);
      expect(await agent.decisions()).toEqual([card]);
      expect(made(`file-${round}`)).toBe(false);
      expect(await agent.answer(card, 'allow')).toMatchObject({ status: 200 });

      for (const id of ids) await agent.request(id, 'completed');
      expect(made(`file-${round}`)).toBe(true);
      expect(prompts.map((prompt) => model.timesHeard(prompt))).toEqual([1, 1, 1]);
    }
    expect(await gateway.views()).toMatchObject([{ pid, exit_code: null, state: { diagnostics: { fenced: true } } }]);
  },
);

test('Claude Code that was typed into a shell keeps its draft through a crash, and leaves a guarded shell', async () => {
  const { agent: launched, gateway, model, spec } = await start('claude');
  const pane = await gateway.launch({ ...spec, command: ['bash', '--norc'], env: { ...spec.env, PS1: 'ready> ' } });
  await launched.close();
  await pane.shows('ready>');
  await pane.type(`${spec.command.join(' ')}\r`);
  await pane.ready(START_MS);
  await pane.type('Half a thought');
  await pane.shows('Half a thought');
  const id = await pane.enqueue('From the queue.');

  await gateway.changeCore('kill -9');
  await pane.until(async () => (await pane.requests()).needs_user?.includes('draft'));
  await pane.type('\r');
  await pane.request(id, 'completed');
  expect(['Half a thought', 'From the queue.'].map((text) => model.timesHeard(text))).toEqual([1, 1]);
  await pane.ready();
  await promptOnceSettled(pane, '/exit');
  await pane.until(async () => (await gateway.views())[0].profile === 'shell');
  await gateway.changeCore('kill -9');
  expect((await pane.prompt('touch exited', 'always')).status).toBe(503);
});

test.for(mainly('claude', 'codex'))(
  '%s takes keys again after a crash in mid-paste, and hears none of it',
  async (name) => {
    const { agent: launched, gateway, model, spec } = await start(name);
    const pane = await gateway.launch({ ...spec, command: ['bash', '--norc'], env: { ...spec.env, PS1: 'ready> ' } });
    await launched.close();
    await pane.shows('ready>');
    await pane.type(`${spec.command.join(' ')}\r`);
    await pane.ready(START_MS);
    // A typed agent gets these one by one, which takes far longer than the crash.
    const id = await pane.enqueue('A line.\n'.repeat(50_000));
    await pane.until(async () => (await pane.requests()).requests[0].submission_id);
    // Claude Code first gets a preface, as a paste of its own. After a crash right behind that, the prompt would go on.
    if (name === 'claude')
      await pane.until(async () => {
        const { surface, stability, refusal_reasons } = await pane.state();
        const hasSeenPreface = surface.editing_input === 'yes' && stability.stable_for_seconds >= 1;
        return hasSeenPreface && refusal_reasons.includes('submission.in_flight=true');
      });
    await gateway.changeCore('kill -9');

    expect((await pane.request(id, 'uncertain')).detail).toMatch(/^Only part/);
    // A long part is drawn as a marker.
    await pane.shows(/…|\[paste/i);
    await pane.until(async () => (await pane.state()).stability.stable);
    expect((await pane.resume()).status).toBe(409);
    await pane.type('\x03');
    await pane.ready();
    await sendConfirmed(pane, 'The next prompt.');
    await pane.until(() => model.heard.length > 0);
    expect(model.heard).toEqual(['The next prompt.']);
  },
);
