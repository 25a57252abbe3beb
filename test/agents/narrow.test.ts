/** A pane in a split, in a task's worktree: the footer has a long folder and title to fit into few columns. */
import { join } from 'node:path';
import { test } from 'vitest';
import { git, makeRepository } from '../support/repository.ts';
import { mainly, SET_UP } from './rig/homes.ts';
import { startSession } from './rig/session.ts';
import { sendConfirmed } from './rig/user.ts';

const TASK = 'make-the-retries-back-off-exponentially';
const PROMPTS = ['Make the retries back off exponentially with jitter, and then say what you did.', 'And test that.'];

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
