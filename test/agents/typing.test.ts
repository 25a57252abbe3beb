/** A dialog that is due while the user types takes none of the draft's keys. */
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect } from 'vitest';
import { mainly } from './rig/homes.ts';
import { testWithSession } from './rig/session.ts';
import { allowInTerminal, decisionAbout, send } from './rig/user.ts';

/** The time before each key. The hesitation outlasts the second that Codex waits by itself. */
const RHYTHM_MS = [150, 150, 150, 150, 1200, 150, 150];

describe.each(mainly('gemini', 'kimi'))('%s', (name) => {
  const test = testWithSession(name);

  test('opens its dialog only after the typing, which all stays in the draft', async ({ agent, model, made }) => {
    const earlier = agent.events().length;
    await send(agent, 'Go. [held shell unasked]');
    await agent.until(() => model.holding);
    await agent.type('step');
    await agent.shows('step');
    await agent.type('1');
    model.release();
    for (const gap of RHYTHM_MS) {
      await sleep(gap);
      await agent.type('1');
    }
    await agent.shows(`step1${'1'.repeat(RHYTHM_MS.length)}`);

    await decisionAbout(agent, 'touch unasked');
    expect(made('unasked')).toBe(false);
    expect(
      agent
        .events()
        .slice(earlier)
        .filter(({ kind }) => kind === 'decision_closed'),
    ).toEqual([]);
    // Claude Code shows its dialog only once the draft is gone.
    if (name === 'claude') await agent.type('\x15');
    await allowInTerminal(agent);
    await agent.until(() => made('unasked'));
  });
});
