/** A real agent's tool call with our hooks and without, as the model sees it: from its call to the result. */
import { PASTE_END, PASTE_START } from '../../src/main/admission/hygiene.ts';
import type { Call, Dialect } from '../../test/agents/rig/dialects.ts';
import { AGENTS, type AgentName } from '../../test/agents/rig/homes.ts';
import { type Session, START_MS, startSession } from '../../test/agents/rig/session.ts';
import type { Agent } from '../../test/support/gateway.ts';
import { type Measure, median, type Row, sample } from '../measure.ts';

const CALLS_A_TURN = 8;

/** What lets each agent run `echo` unasked, and in its own process. */
const UNASKED: Record<AgentName, string[]> = {
  claude: ['--allowedTools', 'Bash'],
  codex: ['--sandbox', 'danger-full-access', '--no-daemon'],
  kimi: ['--yolo'],
};

export const measure: Measure = async ({ quick }) => {
  const rows: Row[] = [];
  for (const name of AGENTS) {
    const session = await startSession(name, (setUp) => ({ ...setUp, command: [...setUp.command, ...UNASKED[name]] }));
    try {
      // The shell profile adds nothing to a command.
      const bare = await session.gateway.launch({ ...session.spec, profile: 'shell' });
      await bare.shows(/^\W*[❯›>](\s|$)/m, START_MS);
      await bare.until(async () => (await bare.state()).stability.stable);
      // An agent's first turn loads much of its code.
      const [, ...turns] = await sample(quick ? 2 : 4, async () => ({
        hooked: await timeCalls(name, session, session.agent),
        bare: await timeCalls(name, session, bare),
      }));
      rows.push({
        what: `A tool call of ${name}, median`,
        unit: 'ms',
        ours: median(turns.flatMap((turn) => turn.hooked)),
        baseline: { name: 'no hooks', value: median(turns.flatMap((turn) => turn.bare)) },
        target: { of: 'added', atMost: 25 },
      });
    } finally {
      await session.stop();
    }
  }
  return rows;
};

/** One turn, in which the model answers each result with another call. */
async function timeCalls(name: AgentName, { model }: Session, agent: Agent): Promise<number[]> {
  const id = Math.round(performance.now());
  const askedAt: number[] = [];
  model.answer = (dialect) =>
    askedAt.push(performance.now()) <= CALLS_A_TURN
      ? { calls: [echo(name, dialect, `${id}-${askedAt.length}`)] }
      : { text: [`Finished ${id}.`] };
  await agent.type(`${PASTE_START}Begin ${id}.${PASTE_END}`);
  await agent.shows(`Begin ${id}.`);
  await agent.type('\r');
  // Asking for the screen meanwhile would slow the calls.
  await agent.until(() => askedAt.length > CALLS_A_TURN, 60_000);
  await agent.shows(`Finished ${id}.`);
  return askedAt.slice(1).map((time, index) => time - (askedAt[index] ?? 0));
}

/** The rig's shell call for Codex always asks for permission. */
function echo(name: AgentName, dialect: Dialect, word: string): Call {
  const cmd = `echo ${word}`;
  return name === 'codex' ? { name: 'exec_command', input: { cmd } } : dialect.shell(cmd);
}
