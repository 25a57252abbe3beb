/** A real agent on the far side of a real sshd, with a delayed link that breaks. The pauses are the experiment. */
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { CLI_ENV, COMMAND } from '../support/cli.ts';
import { gatewayAt } from '../support/gateway.ts';
import { startFarMachine } from '../support/sshd.ts';
import { openWindow, sendThroughCuts } from '../support/window.ts';
import { SET_UP, scratchHome } from './rig/homes.ts';
import { ScriptedModel } from './rig/model.ts';
import { START_MS } from './rig/session.ts';
import { decisionAbout, send } from './rig/user.ts';

const DELAY_MS = 200;
const PASTE_TO_ENTER_MS = 300;
/** When the model replies, counted from the prompt's leaving this machine: on its way, at its paste, and in the gap. */
const REPLY_AT_MS = process.env.MATRIX ? Array.from({ length: 20 }, (_, step) => 25 * step) : [50, 350];
const CUTS = process.env.MATRIX ? 100 : 8;
/** Claude Code puts a dialog off for up to a second after any key, which would hide the race. */
const TYPING_GRACE_MS = 1200;

async function start() {
  const home = scratchHome();
  const model = await ScriptedModel.start();
  const far = await startFarMachine({ command: COMMAND, env: CLI_ENV, home });
  const window = await openWindow(far.env);
  onTestFinished(async () => {
    await window.close();
    await far.stop();
    model.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  await window.connect();
  const there = gatewayAt(home);
  const spec = SET_UP.claude({ home, cwd: there.cwd, modelUrl: model.url });
  const { id } = await window.core.call('agents.start', { ...spec, cwd: `box:${there.cwd}` });
  const agent = there.attach({ id: id.replace('box:', ''), name: 'claude' });
  await agent.ready(START_MS);
  return { far, window, model, there, agent, id };
}

test('over a slow link, a prompt never answers the dialog that it races', async () => {
  const { far, window, model, there, agent, id } = await start();
  far.link.delayMs = DELAY_MS;
  const outcomes = [];
  for (const replyAt of REPLY_AT_MS) {
    const [marker, prompt] = [`at${replyAt}ms`, `The follow-up at ${replyAt} ms.`];
    await send(agent, `[held shell ${marker}]`);
    await agent.until(() => model.holding);
    await pause(TYPING_GRACE_MS);
    const request = { agent: id, prompt, admission_policy: 'if_no_pending', submit_delay_ms: PASTE_TO_ENTER_MS };
    const [submission] = await Promise.all([
      window.core.call('prompts.send', request).then(
        (sent) => sent.submission.id,
        (refusal) => refusal.details.submission_id,
      ),
      pause(replyAt).then(() => model.release()),
    ]);

    const decision = await decisionAbout(agent, `touch ${marker}`);
    expect(existsSync(join(there.cwd, marker))).toBe(false);
    await window.core.call('decisions.answer', { id: `box:${decision.id}`, option_id: 'allow' });
    await agent.until(async () => {
      const { turn, parked_submission, submit_ready, work } = await agent.state();
      if (parked_submission && turn.phase === 'ready') await agent.discard();
      return submit_ready && work === 'clear';
    });
    const state = submission ? (await there.call('GET', `/v1/submissions/${submission}`)).body.state : 'refused';
    expect([model.timesHeard(prompt), existsSync(join(there.cwd, marker))]).toEqual([
      Number(state === 'confirmed'),
      true,
    ]);
    outcomes.push(state);
  }
  console.log(outcomes.join(' '));
}, 600_000);

test('cuts of the link at random moments lose and double no prompt', async () => {
  const { far, window, model, agent, id } = await start();
  far.link.delayMs = 40;
  const { prompts, cutOff } = await sendThroughCuts(window, far, id, CUTS);
  await agent.until(() => model.timesHeard(prompts.at(-1)) > 0, 300_000);
  await agent.ready();
  expect(prompts.map((prompt) => model.timesHeard(prompt))).toEqual(prompts.map(() => 1));
  expect(cutOff).toBeGreaterThan(0);
  console.log(`${prompts.length} prompts, and ${cutOff} of ${CUTS} cuts before the answer`);
}, 900_000);
