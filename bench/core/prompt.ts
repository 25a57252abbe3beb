/** From a call over HTTP until the real agent's own hook says that it has the prompt. */
import { setTimeout as pause } from 'node:timers/promises';
import { PASTE_END, PASTE_START } from '../../src/main/admission/hygiene.ts';
import { AGENTS } from '../../test/agents/rig/homes.ts';
import { type Session, startSession } from '../../test/agents/rig/session.ts';
import { type Measure, median, type Row, sample } from '../measure.ts';
import { timeUntil } from './changes.ts';

const PROMPT = 'Carry on with the next step. [held say]';

export const measure: Measure = async ({ quick }) => {
  const rows: Row[] = [];
  for (const name of AGENTS) {
    const session = await startSession(name);
    const { agent } = session;
    const interlock = (): Promise<unknown> => agent.prompt(PROMPT);
    const plain = async (): Promise<void> => {
      await agent.type(PASTE_START + PROMPT + PASTE_END);
      await pause(300);
      await agent.type('\r');
    };
    try {
      // An agent's first turn loads much of its code.
      await timeTurn(session, interlock);
      const pairs = await sample(quick ? 3 : 7, async () => ({
        ours: await timeTurn(session, interlock),
        theirs: await timeTurn(session, plain),
      }));
      rows.push({
        what: `Prompt call to ${name} holding it, median`,
        unit: 'ms',
        ours: median(pairs.map(({ ours }) => ours)),
        baseline: { name: 'paste, 300 ms, Enter', value: median(pairs.map(({ theirs }) => theirs)) },
        target: { of: 'sooner', atLeast: 6 },
      });
    } finally {
      await session.stop();
    }
  }
  return rows;
};

async function timeTurn({ gateway, agent, model }: Session, submit: () => Promise<unknown>): Promise<number> {
  const ms = await timeUntil(gateway, agent.id, ({ diagnostics }) => diagnostics.hook_turn_phase === 'active', submit);
  await agent.until(() => model.holding);
  model.release();
  await agent.ready();
  return ms;
}
