/** Panes as small as those of a split. */
import { join } from 'node:path';
import { test } from 'vitest';
import { git, makeRepository } from '../support/repository.ts';
import { mainly, SET_UP } from './rig/homes.ts';
import { startSession } from './rig/session.ts';
import { promptOnceSettled, sendConfirmed } from './rig/user.ts';

const TASK = 'make-the-retries-back-off-exponentially';
const PROMPTS = ['Make the retries back off exponentially with jitter, and then say what you did.', 'And test that.'];

// In a task's worktree, the footer has a long folder and title to fit into few columns.
test.concurrent.for(mainly('codex'))('%s is ready again in a narrow pane', async (name, { expect, onTestFinished }) => {
  const { agent, model, stop } = await startSession(name, (_setUp, place) => {
    const cwd = makeRepository(join(place.cwd, 'worktrees/storefront', TASK));
    git(cwd, 'switch', '-c', TASK);
    return { ...SET_UP[name]({ ...place, cwd }), cwd, cols: 40 };
  });
  onTestFinished(stop);

  for (const prompt of PROMPTS) {
    await sendConfirmed(agent, prompt);
    await agent.ready();
    expect(model.timesHeard(prompt)).toBe(1);
  }
});

test('a prompt that is too tall for its pane is parked, and goes once when the pane is larger', async ({
  expect,
  onTestFinished,
}) => {
  const { agent, model, gateway, stop } = await startSession('gemini', (setUp) => ({ ...setUp, cols: 62, rows: 17 }));
  onTestFinished(stop);
  const prompt = Array.from({ length: 36 }, (_, index) => `word${index} of it`).join(' ');

  expect(await promptOnceSettled(agent, prompt)).toMatchObject({ status: 409 });
  await gateway.operate('terminal.resize', { agent: agent.id, cols: 120, rows: 40 });
  await agent.until(async () => (await agent.state()).parked_submission);
  await agent.until(async () => (await agent.resume()).status === 200 || !(await agent.state()).parked_submission);
  await agent.until(() => model.timesHeard(prompt) > 0);
  await agent.ready();
  expect(model.timesHeard(prompt)).toBe(1);
});
