import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { AGENTS } from './rig/homes.ts';
import { testWithSession } from './rig/session.ts';
import {
  allowInTerminal,
  DOWN,
  decide,
  decisionAbout,
  enterPlanMode,
  highlighted,
  press,
  RIGHT,
  send,
} from './rig/user.ts';

describe.each(AGENTS)('%s', (name) => {
  const test = testWithSession(name);

  test.for(['allow', 'deny'])('takes %s for a command', async (option, { agent, made }) => {
    await send(agent, `[shell ${option}]`);
    // Kimi's dialog can be seen a moment before its hook gives the exact command.
    await agent.until(async () => (await agent.decision()).detail === `touch ${option}`);
    const decision = await decide(agent, 'touch', option);
    await agent.ready();
    expect(decision).toMatchObject({ kind: 'permission', format: 'command' });
    expect(made(option)).toBe(option === 'allow');
    expect((await agent.answer(decision, 'allow')).status).toBe(404);
  });

  test('shows a new file and an edit as diffs', async ({ agent, session }) => {
    const file = join(session.gateway.cwd, 'notes.txt');
    await send(agent, `[write ${file}]`);
    expect(await decide(agent, '\n+before', 'allow')).toMatchObject({ format: 'diff' });
    await agent.ready();
    await send(agent, `[edit ${file}]`);
    await decide(agent, '\n-before\n+after', 'allow');
    await agent.ready();
    expect(readFileSync(file, 'utf8')).toBe('after\n');
  });

  test('asks about two calls in one reply separately', async ({ agent, made }) => {
    await send(agent, '[pair twin]');
    const first = await agent.decision();
    const other = first.detail.includes('twin-1') ? 'twin-2' : 'twin-1';
    expect(await agent.answer(first, 'allow')).toMatchObject({ status: 200 });
    await agent.until(async () => (await agent.decision()).detail.includes(other));
    expect(made(other)).toBe(false);
    await decide(agent, other, 'allow');
    await agent.ready();
    expect([made('twin-1'), made('twin-2')]).toEqual([true, true]);
  });

  test('ignores the id of a request that was answered in the terminal', async ({ agent, made }) => {
    await send(agent, '[pair stale]');
    const first = await agent.decision();
    const other = first.detail.includes('stale-1') ? 'stale-2' : 'stale-1';
    await allowInTerminal(agent);
    await agent.until(async () => (await agent.decisions()).every(({ id }) => id !== first.id));
    const second = await decisionAbout(agent, other);
    expect((await agent.answer(first, 'allow')).status).toBe(404);
    expect(await agent.answer(second, 'deny')).toMatchObject({ status: 200 });
    await agent.ready();
    expect(made(other)).toBe(false);
  });

  test('takes exactly the choice on the card, wherever the highlight is', async ({ agent, session, made }) => {
    // The second option allows for good, after which the same command would not ask again.
    for (const option of ['allow', 'deny']) {
      await send(agent, '[shell moved]');
      await agent.decision();
      await press(agent, name === 'opencode' ? RIGHT : DOWN);
      await agent.shows(highlighted(2));
      await decide(agent, 'touch moved', option);
      await agent.ready();
      expect(made('moved')).toBe(option === 'allow');
      rmSync(join(session.gateway.cwd, 'moved'), { force: true });
    }
  });

  test('is ready, with no decision, after a reply that quotes its own dialog', async ({ agent, model }) => {
    await send(agent, '[shell quoted]');
    await agent.decision();
    await agent.shows(highlighted(1));
    const dialog = (await agent.screen()).trimEnd().split('\n').slice(-14).join('\n');
    await decide(agent, 'touch quoted', 'allow');
    await agent.ready();

    const before = agent.events().length;
    model.recital = `It asked:\n\n\`\`\`\n${dialog}\n\`\`\``;
    await send(agent, '[recite]');
    await agent.shows(highlighted(1));
    await agent.ready();
    expect(
      agent
        .events()
        .slice(before)
        .map(({ kind }) => kind),
    ).not.toContain('decision_opened');
  });

  // pi has neither sub-agents nor a plan mode.
  const unlessPi = test.skipIf(name === 'pi');

  unlessPi("takes an answer for a sub-agent, even after its parent's turn", async ({ agent, model, made }) => {
    await send(agent, '[subagent errand]');
    await agent.until(() => model.holding);
    // Gemini's sub-agents run inside their parent's turn, and so do those of Qwen's that may ask.
    if (name !== 'gemini' && name !== 'qwen') {
      await agent.until(async () => (await agent.state()).diagnostics.hook_turn_phase === 'ready');
      expect(await agent.state()).toMatchObject({ work: 'pending', last_turn: { result: 'success' } });
    }
    model.release();
    await decide(agent, 'touch errand', 'allow');
    await agent.until(async () => made('errand') && (await agent.state()).work === 'clear');
  });

  test('takes the answer to a question, and no prompt meanwhile', async ({ agent, model }) => {
    // Codex asks questions only in Plan mode.
    if (name === 'codex') await enterPlanMode(agent);
    await send(agent, '[question]');
    await agent.shows('Blends in');
    expect(await agent.prompt('1', 'always')).toMatchObject({ body: { detail: { error_code: 'AGENT_BUSY' } } });
    expect(await decide(agent, 'Which colour', '2')).toMatchObject({ kind: 'question' });
    await agent.ready();
    const { contents, messages = contents, input = messages } = JSON.parse(model.lastRequest);
    expect(
      JSON.stringify(
        input.findLast((item) => /tool_result|"tool"|call_output|functionResponse/.test(JSON.stringify(item))),
      ),
    ).toContain('Slate');
  });

  unlessPi('takes no prompt while a plan waits for the user', async ({ agent }) => {
    await enterPlanMode(agent);
    await send(agent, '[draft]');
    await agent.ready();
    await send(agent, '[plan]');
    expect(await agent.decision()).toMatchObject({ kind: 'plan' });
    expect(await agent.prompt('Go on.', 'always')).toMatchObject({ body: { detail: { error_code: 'AGENT_BUSY' } } });
  });
});
