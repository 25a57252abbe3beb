/** The least that must work on any release of an agent. `npm run try-release` runs it, and names the steps by their titles. */
import { describe, expect } from 'vitest';
import { AGENTS } from '../agents/rig/homes.ts';
import { START_MS, testWithSession } from '../agents/rig/session.ts';
import { reportTask } from '../agents/rig/tools.ts';
import { decide, decisionAbout, interrupt, send, sendConfirmed } from '../agents/rig/user.ts';
import { until } from '../support/gateway.ts';

describe.each(AGENTS)('an ordinary day with %s', (name) => {
  const test = testWithSession(name);
  let hasStarted = false;

  // Each later step would wait as long again for an agent that does not start.
  test.beforeEach(({ task, skip }) => skip(task.name !== 'start' && !hasStarted));

  test('start', async ({ agent, session }) => {
    expect(await agent.decisions()).toEqual([]);
    hasStarted = true;
    await agent.until(() => session.gateway.core.agents.get(agent.id).view().version.found, START_MS);
  });

  test('prompt', async ({ agent, model }) => {
    await sendConfirmed(agent, 'Good morning.');
    await agent.ready();
    expect(model.timesHeard('Good morning.')).toBe(1);
    expect(await agent.state()).toMatchObject({
      last_turn: { result: 'success', source: 'hook' },
      diagnostics: { fenced: true },
    });
  });

  for (const option of ['allow', 'deny']) {
    test(option, async ({ agent, made }) => {
      await send(agent, `[shell ${option}]`);
      await decisionAbout(agent, `touch ${option}`);
      expect(made(option)).toBe(false);
      await decide(agent, `touch ${option}`, option);
      await agent.ready();
      expect([made(option), (await agent.state()).diagnostics.fenced]).toEqual([option === 'allow', true]);
    });
  }

  test('interrupt', async ({ agent, model }) => {
    await send(agent, '[quiet]');
    await agent.shows('Here is the first part.');
    await interrupt(agent);
    // Qwen puts the prompt back in its composer, where it is a draft for the user to clear.
    if (name === 'qwen') await agent.shows(/─\n> \[quiet\]/).then(() => agent.type('\x15'));
    model.release();
    await agent.ready();
  });

  test('queue', async ({ agent, model }) => {
    const [own, ours] = ["This waits in the agent's queue.", "This waits in Interlock's queue."];
    await send(agent, '[held say]');
    await agent.until(() => model.holding);
    expect(await agent.prompt(own, 'if_no_pending')).toMatchObject({ status: 200 });
    await agent.until(async () => (await agent.state()).surface.pending_input === 'yes');
    const request = await agent.enqueue(ours);
    model.release();
    await agent.request(request, 'completed');
    expect([model.timesHeard(own), model.timesHeard(ours)]).toEqual([1, 1]);
    expect(model.heard.at(-1)).toContain(ours);
  });

  test('resume', async ({ agent, model, session }) => {
    await agent.request(await agent.enqueue('Remember the heron.'), 'completed');
    await agent.close();
    const resumed = session.gateway.attach(await session.gateway.operate('closed.reopen'));
    session.agent = resumed;
    await resumed.shows('Remember the heron.', START_MS);
    await resumed.ready(START_MS);
    await resumed.request(await resumed.enqueue('Which bird was it?'), 'completed');
    expect(model.lastRequest).toMatch(/Remember the heron\..*Which bird was it\?/);
    expect((await resumed.state()).last_turn).toMatchObject({ result: 'success', source: 'hook' });
  });

  test('report a task', async ({ model, session }) => {
    const { call, attach, cwd } = session.gateway;
    model.answerOnceOffered('report_task', reportTask(name, 'Painted.'));
    const agent = { ...session.spec, name: 'worker', cwd };
    const { id } = (await call('POST', '/v1/tasks', { objective: 'Paint it.', agent })).body;
    const task = async () => (await call('GET', `/v1/tasks/${id}`)).body;
    const worker = attach({ id: await until(async () => (await task()).agent_id), name: agent.name });
    // The rig's settings have opencode ask about every MCP tool.
    if (name === 'opencode') {
      await worker.shows('Permission required', START_MS);
      await decide(worker, 'Painted.', 'allow');
    }
    await worker.until(async () => (await task()).state === 'completed', START_MS);
    expect((await task()).summary).toBe('Painted.');
  });
});
