/** A real server's core and keeper killed at once, as in a power cut. KILLS sets how many times, and SEED the moments. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { until } from './support/gateway.ts';
import { processesWith, type Server, scratchHome, scribe, serve, takenIn } from './support/server.ts';

const KILLS = Number(process.env.KILLS ?? 5);
const SEED = Number(process.env.SEED ?? 1);
const AGENTS = ['one', 'two'];
const PATIENCE_MS = 60_000;
const onLinux = test.runIf(process.platform === 'linux');

const isOpen = ({ state }) => ['accepted', 'submitting', 'parked', 'running'].includes(state);

/** Does what the user would: notes how each request ended, gives up the uncertain ones and lets the queue go on. */
async function review(server: Server, outcomes: Map<string, string>) {
  let open = 0;
  for (const agent of AGENTS) {
    const base = `/v1/agents/${agent}/requests`;
    const { requests, paused } = await server.get(base);
    for (const { request_id, prompt, state } of requests) {
      if (state !== 'canceled') outcomes.set(prompt, state);
      if (state === 'uncertain') await server.call('DELETE', `${base}/${request_id}`);
    }
    if (paused) await server.call('PATCH', base, { paused: false });
    open += requests.filter(isOpen).length;
  }
  let tasks = 0;
  for (const task of (await server.get('/v1/tasks')).tasks) {
    if (task.state === 'pending' || task.state === 'working') tasks++;
    if (task.state === 'canceled') continue;
    const reason = task.status_reason?.reason;
    outcomes.set(task.objective, reason === 'submit_unconfirmed' ? 'uncertain' : (reason ?? task.state));
    if (task.state === 'input_required') await server.call('POST', `/v1/tasks/${task.id}/cancel`, {});
  }
  const { agents } = await server.get('/v1/agents');
  for (const { state, agent_id } of (await server.get('/v1/tasks')).tasks) {
    const over = ['completed', 'failed', 'canceled'].includes(state);
    if (over && agents.some(({ id }) => id === agent_id))
      void server.call('DELETE', `/v1/agents/${agent_id}`).catch(() => {});
  }
  return { open, tasks };
}

onLinux(
  'no accepted request or task is lost or sent twice, wherever the kill falls',
  { timeout: (KILLS + 2) * PATIENCE_MS },
  async () => {
    const home = scratchHome();
    const accepted: string[] = [];
    const outcomes = new Map<string, string>();
    let made = 0;

    /** Keeps work waiting, until the server is gone. */
    async function load(server: Server) {
      for (;;) {
        const { open, tasks } = await review(server, outcomes);
        for (const agent of open < 6 ? AGENTS : []) {
          const prompt = `request-${++made}`;
          if ((await server.enqueue(agent, prompt)).status === 200) accepted.push(prompt);
        }
        const objective = `task-${++made}`;
        const task = tasks < 1 && (await server.call('POST', '/v1/tasks', { objective, agent: scribe(home) }));
        if (task && task.status === 201) accepted.push(objective);
        await sleep(50);
      }
    }

    await (await serve(home)).kill('SIGTERM');
    let server = await serve(home);
    for (const name of AGENTS) await server.call('POST', '/v1/agents', { name, ...scribe(home) });
    const moments = fc.noBias(fc.record({ midPrompt: fc.boolean(), ms: fc.nat(400) }));
    for (const { midPrompt, ms } of fc.sample(moments, { seed: SEED, numRuns: KILLS })) {
      const [loading, before] = [load(server).catch((error) => error), takenIn(home).length];
      // Some are timed from a prompt's arrival, so that a slow machine is not always killed before it has sent one.
      if (midPrompt) await until(() => takenIn(home).length > before, PATIENCE_MS);
      await sleep(ms);
      await server.cutPower();
      expect(await loading).toMatchObject({ message: expect.stringMatching(/fetch failed|terminated/) });
      server = await serve(home);
    }
    await until(async () => Object.values(await review(server, outcomes)).every((count) => count === 0), PATIENCE_MS);
    await server.kill('SIGTERM');

    const taken = takenIn(home);
    const untaken = accepted.filter((prompt) => !taken.includes(prompt));
    const tally = Object.entries(Object.groupBy(accepted, (prompt) => `${outcomes.get(prompt)}`));
    const counts = tally.map(([outcome, prompts]) => `${prompts.length} ${outcome}`).join(', ');
    console.log(`${KILLS} kills, ${accepted.length} accepted, ${untaken.length} of them never taken: ${counts}`);
    expect(taken.filter((prompt, index) => taken.indexOf(prompt) !== index)).toEqual([]);
    expect(accepted.filter((prompt) => !outcomes.has(prompt))).toEqual([]);
    expect(untaken.filter((prompt) => !['uncertain', 'spawn_failed'].includes(outcomes.get(prompt)))).toEqual([]);
    await until(() => processesWith(`TAKEN=${home}/taken`).length === 0);
    expect(readdirSync(join(home, 'data/run.crashed'))).toHaveLength(Math.min(KILLS, 3));
  },
);
