/**
 * Kills the core or the keeper at random moments, while queues move and prompts race with dialogs. KILLS sets how many
 * times, and SEED the moments. The agents keep their own record, which is what the test believes.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isGone, isRunning } from '../src/main/terminal/processes.ts';
import { type Agent, until } from './support/gateway.ts';
import { startKept, witnessed } from './support/kept.ts';

const KILLS = Number(process.env.KILLS ?? 8);
const SEED = Number(process.env.SEED ?? 1);
const PATIENCE_MS = 60_000;
/** A planned change now and then, or the keeper would take this for a core that keeps crashing, and slow down. */
const RESTART_EVERY = 12;
const UNDER_WAY = ['accepted', 'submitting', 'parked', 'running'];

test('no pane dies, no dialog is answered, and no prompt is lost or doubled', {
  timeout: (KILLS + 3) * PATIENCE_MS,
}, async () => {
  const kept = await startKept();
  const witness = witnessed(kept.home);
  const [queued, raced] = [await kept.launch(witness.spec), await kept.launch(witness.spec)];
  const pids = (await kept.views()).map(({ pid }) => pid);
  /** What Interlock last said of each prompt. */
  const outcomes = new Map<string, string>();
  let [made, isLoading, isOver] = [0, true, false];

  /** A kill cuts off whichever call is under way. */
  async function keepOn(step: () => Promise<unknown>) {
    while (!isOver) {
      await step().catch((error) => expect(error.message).toMatch(/fetch failed|terminated/));
      await sleep(40);
    }
  }

  /** Does what a user would, but denies every command, so that one that runs was allowed by an automatic key. */
  async function attend(agent: Agent) {
    const [decision] = (await agent.decisions()).filter(({ needs_user }) => needs_user);
    if (decision) await agent.answer(decision, 'deny');
    const { requests, paused, needs_user } = await agent.requests();
    for (const { request_id, prompt, state } of requests) {
      if (state !== 'canceled') outcomes.set(prompt, state);
      if (state === 'uncertain') await kept.call('DELETE', `${agent.base}/requests/${request_id}`);
    }
    if (paused) await kept.call('PATCH', `${agent.base}/requests`, { paused: false });
    if (needs_user?.includes('draft')) await agent.type('\x15');
    const { parked_submission } = await agent.state();
    if (parked_submission && !requests.some(({ state }) => state === 'parked')) await agent.resume();
    const open = requests.filter(({ state }) => UNDER_WAY.includes(state)).length;
    if (!isLoading || open >= 2) return open;
    const prompt = `run: request-${++made}`;
    await agent.enqueue(prompt);
    if (!outcomes.has(prompt)) outcomes.set(prompt, 'accepted');
    return 1;
  }

  /** Sends into a running turn, whose dialog comes 400 ms after it began. */
  async function race() {
    const { turn, surface } = await raced.state();
    if (!isLoading || turn.phase !== 'active' || surface.pending_input !== 'no') return;
    const prompt = `racer-${++made}`;
    await sleep((made * 37) % 400);
    const { body } = await raced.prompt(prompt, 'always', { submit_delay_ms: (made * 53) % 200 });
    if (body.submission?.state === 'confirmed') outcomes.set(prompt, 'confirmed');
  }

  const load = Promise.all([keepOn(() => attend(queued)), keepOn(() => attend(raced)), keepOn(race)]);
  const moments = fc.noBias(fc.record({ victim: fc.constantFrom('pid', 'pid', 'keeper_pid'), ms: fc.nat(1800) }));
  try {
    for (const [index, { victim, ms }] of fc.sample(moments, { seed: SEED, numRuns: KILLS }).entries()) {
      if (index % RESTART_EVERY === RESTART_EVERY - 1) await kept.changeCore('restart');
      await kept.core();
      await sleep(ms);
      const pid = (await kept.core())[victim];
      process.kill(pid, 'SIGKILL');
      await until(async () => isGone(pid) && (await kept.core())[victim] !== pid, PATIENCE_MS);
      expect(pids.filter(isRunning)).toEqual(pids);
    }
    isLoading = false;
    for (const agent of [queued, raced]) {
      const isSettled = async () => {
        const { queue, state } = (await kept.views()).find(({ id }) => id === agent.id);
        return queue.entries.length === 0 && state.submit_ready;
      };
      await agent.until(isSettled, PATIENCE_MS);
    }
  } finally {
    isOver = true;
    await load;
  }
  for (const agent of [queued, raced]) await attend(agent);

  const heard = witness.heard();
  const tally = Object.entries(Object.groupBy(outcomes.values(), (outcome) => outcome));
  console.log(
    `${KILLS} kills, ${heard.length} prompts heard: ${tally.map(([outcome, all]) => `${all.length} ${outcome}`).join(', ')}`,
  );
  expect(await kept.views()).toMatchObject(pids.map((pid) => ({ pid, exit_code: null })));
  expect(witness.commandsRun()).toBe(0);
  expect(heard.filter((prompt, index) => heard.indexOf(prompt) !== index)).toEqual([]);
  expect(heard.filter((prompt) => !/^(run: request|racer)-\d+$/.test(prompt))).toEqual([]);
  expect([...outcomes].filter(([prompt, outcome]) => !heard.includes(prompt) && outcome !== 'uncertain')).toEqual([]);
  expect([...outcomes].filter(([, outcome]) => !['completed', 'confirmed', 'uncertain'].includes(outcome))).toEqual([]);
});
