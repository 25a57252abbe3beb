/** From a stand-in agent's hook or repaint to the tracked state, beside the moment when a poll would have seen it. */
import { setTimeout as pause } from 'node:timers/promises';
import type { AgentState } from '../../src/shared/state.ts';
import { startGateway } from '../../test/support/gateway.ts';
import { startStandIn } from '../../test/support/stand-in.ts';
import { type Measure, percentile, type Row, sample } from '../measure.ts';
import { timeUntil } from './changes.ts';
import { writeFloodFile } from './flood-file.ts';

const POLL_MS = 500;
/** No divisor of the poll's period, so that the changes fall all over it. */
const GAP_MS = 17;

/** Turns something on, or off again. */
interface Change {
  make(on: boolean): unknown;
  isOn(state: AgentState): boolean;
}

export const measure: Measure = async ({ quick }) => {
  const gateway = await startGateway();
  const agent = await startStandIn(gateway);
  const changes: Record<string, Change> = {
    Hook: {
      make: (on) => agent.hook(on ? 'SubagentStart' : 'SubagentStop', { agent_id: 'one', agent_type: 'Explore' }),
      isOn: ({ subagents }) => subagents > 0,
    },
    Repaint: {
      make: (on) => agent.draw({ composer: on ? 'a draft' : '' }),
      isOn: ({ surface }) => surface.editing_input === 'yes',
    },
  };

  async function timeChanges(what: string, { make, isOn }: Change): Promise<Row> {
    const polls: number[] = [];
    const poll = setInterval(() => polls.push(performance.now()), POLL_MS);
    const samples = await sample(quick ? 20 : 100, async (index) => {
      await pause(GAP_MS);
      const [on, at] = [index % 2 === 0, performance.now()];
      return {
        at,
        ms: await timeUntil(
          gateway,
          agent.id,
          (state) => isOn(state) === on,
          () => make(on),
        ),
      };
    });
    await pause(POLL_MS);
    clearInterval(poll);
    const polled = samples.map(({ at, ms }) => (polls.find((time) => time >= at + ms) ?? Number.NaN) - at);
    return {
      what,
      unit: 'ms',
      ours: percentile(
        samples.map(({ ms }) => ms),
        95,
      ),
      baseline: { name: `a ${POLL_MS} ms poll`, value: percentile(polled, 95) },
      target: { of: 'sooner', atLeast: 20 },
    };
  }

  const rows: Row[] = [];
  for (const flooded of [false, true]) {
    if (flooded) {
      const file = writeFloodFile(gateway.cwd, 8);
      await gateway.launch({ profile: 'claude', command: ['sh', '-c', 'while cat "$0"; do :; done', file] });
    }
    for (const [name, change] of Object.entries(changes)) {
      rows.push(
        await timeChanges(`${name} to tracked state, p95${flooded ? ', while another pane floods' : ''}`, change),
      );
    }
  }
  await gateway.stop();
  return rows;
};
