/** What is particular to Copilot CLI: its queue, its denials, and calls that ask twice or not at all. */
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { type Session, testWithSession } from './rig/session.ts';
import { decide, decisionAbout, enterPlanMode, interrupt, press, send } from './rig/user.ts';

/** Queues a prompt behind a turn that then asks to make `file`, and gives the way to read its state. */
async function queueBehind({ agent, model, gateway }: Session, file: string, prompt: string) {
  await send(agent, `[held shell ${file}]`);
  await agent.until(() => model.holding);
  const { id } = (await agent.prompt(prompt, 'if_no_pending')).body.submission;
  model.release();
  await decisionAbout(agent, `touch ${file}`);
  return async () => (await gateway.call('GET', `/v1/submissions/${id}`)).body.state;
}

describe('copilot', () => {
  const test = testWithSession('copilot');
  const sweep = test.runIf(process.env.MATRIX);

  test('keeps a queued prompt through a denial, and tells its model why', async ({ session, agent, model, made }) => {
    await queueBehind(session, 'denied', 'The prompt that is kept.');
    const message = 'Use another name,\nand one that is long enough to be wrapped in the field of this dialog, please.';
    const answer = await agent.answer(await agent.decision(), { option_id: 'deny', message });
    expect(answer).toMatchObject({ status: 200 });
    await agent.until(() => model.timesHeard('The prompt that is kept.') === 1);
    expect(model.lastRequest).toContain(message.replace('\n', ' '));
    expect(made('denied')).toBe(false);
  });

  test('does not leave a prompt on record as confirmed when Esc drops it', async ({ session, agent, model }) => {
    const state = await queueBehind(session, 'cancelled', 'The prompt that is dropped.');
    await press(agent, '\x1b');
    await agent.until(async () => (await state()) === 'unconfirmed');
    expect(model.timesHeard('The prompt that is dropped.')).toBe(0);
  });

  test('asks about a path outside its folder, and then about the command', async ({ session, agent, model, made }) => {
    model.answerNext((dialect) => ({
      calls: [dialect.shell(`cp ${join(session.gateway.home, '.copilot/config.json')} copied`)],
    }));
    await send(agent, 'Copy it.');
    expect(await decide(agent, 'outside', 'allow')).toMatchObject({ kind: 'permission' });
    expect(await decide(agent, ' copied', 'allow')).toMatchObject({ format: 'command' });
    await agent.until(() => made('copied'));
  });

  sweep('has one card, with the whole of it, for a command taller than the screen', async ({ agent, model, made }) => {
    const command = Array.from({ length: 60 }, (_, line) => `touch tall-${line}`).join('\n');
    model.answerNext((dialect) => ({ calls: [dialect.shell(command)] }));
    await send(agent, 'Make them.');
    await decisionAbout(agent, command);
    expect(await agent.decisions()).toHaveLength(1);
    await decide(agent, command, 'allow');
    await agent.until(() => made('tall-59'));
  });

  sweep('is interrupted during a command that was allowed', async ({ agent, model, made }) => {
    model.answerNext((dialect) => ({ calls: [dialect.shell('touch started; sleep 100')] }));
    await send(agent, 'Wait.');
    await decide(agent, 'sleep 100', 'allow');
    await agent.until(() => made('started'));
    await interrupt(agent);
  });

  sweep('sends a plan back, and then approves it without autopilot', async ({ agent, model }) => {
    await enterPlanMode(agent);
    await send(agent, '[plan]');
    await decide(agent, 'Paint the button', 'deny');
    await agent.ready();
    expect(model.lastRequest).toContain('Do not do this.');
    await send(agent, '[plan]');
    await decide(agent, 'Paint the button', 'allow');
    await agent.shows('Interactive · Manual Approval');
  });
});
