/** A real agent's tool call with our hooks and without, as the model sees it: from its call to the result. */
import { PASTE_END, PASTE_START } from '../../src/main/admission/hygiene.ts';
import type { Call, Dialect } from '../../test/agents/rig/dialects.ts';
import { AGENTS, type AgentName } from '../../test/agents/rig/homes.ts';
import { type Session, startSession } from '../../test/agents/rig/session.ts';
import { until } from '../../test/support/gateway.ts';
import { type Measure, median, type Row } from '../measure.ts';

/** The first calls of a session load the tool's code. */
const WARM_UP_CALLS = 3;
const LIMIT_MS = 60_000;

/** What lets each agent run `echo` unasked. */
const UNASKED: Record<AgentName, string[]> = {
  claude: ['--allowedTools', 'Bash'],
  codex: ['--sandbox', 'danger-full-access'],
  kimi: ['--yolo'],
};

export const measure: Measure = async ({ quick }) => {
  const rows: Row[] = [];
  for (const name of AGENTS) {
    const session = await startSession(name, (setUp) => ({ ...setUp, command: [...setUp.command, ...UNASKED[name]] }));
    try {
      const calls = quick ? 5 : 25;
      const hooked = await timeCalls(session, name, calls, () => session.agent.prompt('Begin.'));
      await session.agent.close();
      const bare = await timeCalls(session, name, calls, () => beginWithoutHooks(session));
      rows.push({
        what: `A tool call of ${name}, median`,
        unit: 'ms',
        ours: median(hooked),
        baseline: { name: 'no hooks', value: median(bare) },
        target: { of: 'added', atMost: 25 },
      });
    } finally {
      await session.stop();
    }
  }
  return rows;
};

/** The shell profile adds nothing to a command, and tracks nothing either. */
async function beginWithoutHooks({ gateway, spec }: Session): Promise<void> {
  const agent = await gateway.launch({ ...spec, profile: 'shell' });
  await agent.shows(/[❯›>] /);
  await agent.until(async () => (await agent.state()).stability.stable);
  await agent.type(`${PASTE_START}Begin.${PASTE_END}`);
  await agent.shows('Begin.');
  await agent.type('\r');
}

/** The model answers each result with another call. */
async function timeCalls(session: Session, name: AgentName, calls: number, begin: () => unknown): Promise<number[]> {
  const askedAt: number[] = [];
  session.model.answer = (dialect) => {
    if (askedAt.push(performance.now()) <= WARM_UP_CALLS + calls)
      return { calls: [echo(name, dialect, askedAt.length)] };
    return { text: ['That is done.'] };
  };
  await begin();
  await until(() => askedAt.length > WARM_UP_CALLS + calls, LIMIT_MS);
  return askedAt.map((time, index) => time - (askedAt[index - 1] ?? 0)).slice(WARM_UP_CALLS + 1);
}

/** The rig's shell call for Codex always asks for permission. */
function echo(name: AgentName, dialect: Dialect, count: number): Call {
  const cmd = `echo ${count}`;
  return name === 'codex' ? { name: 'exec_command', input: { cmd } } : dialect.shell(cmd);
}
