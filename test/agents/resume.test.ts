import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { type Agent, startGateway } from '../support/gateway.ts';
import { mainly } from './rig/homes.ts';
import { START_MS, startSession } from './rig/session.ts';
import { send } from './rig/user.ts';

async function takeTurn(agent: Agent, prompt: string) {
  await agent.ready(START_MS);
  await agent.request(await agent.enqueue(prompt), 'completed');
}

/** Where the agents keep their conversations. */
const CONVERSATIONS = [
  '.claude/projects',
  '.codex/sessions',
  '.copilot/session-state',
  '.gemini/tmp',
  '.kimi-code/sessions',
  '.local/share/opencode',
  '.pi/agent/sessions',
  '.qwen/projects',
];

test.for(mainly('claude', 'codex'))(
  'two of %s in one folder resume their own conversations, even once closed',
  async (name) => {
    const session = await startSession(name);
    const { home } = session.gateway;
    let gateway = session.gateway;
    onTestFinished(async () => {
      await gateway.stop();
      await session.stop();
    });
    const panes = [session.agent, await gateway.launch(session.spec)];
    const topics = ['All about apples.', 'All about oranges.'];
    for (const [index, agent] of panes.entries()) await takeTurn(agent, topics[index]);

    for (let restarts = 0; restarts < 2; restarts++) {
      await gateway.stop();
      gateway = await startGateway({ home });
      for (const [index, pane] of panes.entries()) {
        const agent = gateway.attach(pane);
        await agent.shows(topics[index], START_MS);
        await agent.ready(START_MS);
        expect(await agent.screen()).not.toContain(topics[1 - index]);
      }
    }
    expect(topics.map((topic) => session.model.timesHeard(topic))).toEqual([1, 1]);

    // Its flags and hooks came back with it, or it would not ask.
    const resumed = gateway.attach(panes[0]);
    await send(resumed, '[shell resumed]');
    expect((await resumed.decision()).kind).toBe('permission');

    // What was typed by hand is found as well, and a closed pane comes back in its conversation.
    const typing = gateway.attach(panes[1]);
    await typing.type('Typed about 香蕉');
    await typing.shows('Typed about');
    await typing.until(async () => (await typing.state()).stability.stable);
    await typing.type('\r');
    const past = await typing.until(async () => {
      const [found] = (await gateway.operate('history.list', { query: 'orang 香蕉' })).conversations;
      return found?.message_count === 4 && gateway.operate('history.get', { id: found.id });
    });
    expect(past.messages.map(({ role, text }) => `${role}: ${text}`)).toEqual([
      'prompt: All about oranges.',
      expect.stringMatching(/^reply: \S/),
      'prompt: Typed about 香蕉',
      expect.stringMatching(/^reply: \S/),
    ]);
    await typing.close();
    const reopened = gateway.attach(await gateway.operate('closed.reopen'));
    await reopened.shows('Typed about', START_MS);
    await takeTurn(reopened, 'And pears.');
    await reopened.until(async () => (await gateway.operate('history.get', { id: past.id })).message_count === 6);
    expect(await gateway.operate('history.resume', { id: past.id })).toEqual({
      id: reopened.id,
      name: panes[1].name,
      already_open: true,
    });
    await reopened.close();

    await gateway.stop();
    for (const folder of CONVERSATIONS) {
      rmSync(`${home}/${folder}`, { recursive: true, force: true });
    }
    gateway = await startGateway({ home });
    const failure = await gateway
      .attach(panes[0])
      .until(() => gateway.core.agents.get(panes[0].id).view().failure, START_MS);
    expect(failure).toMatch(/could not be resumed/);
  },
);
