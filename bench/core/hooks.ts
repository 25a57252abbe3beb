/** A real agent's tool call as the model sees it, from its call to the result: with our hooks, idle ones and none. */
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { PASTE_END, PASTE_START } from '../../src/main/admission/hygiene.ts';
import { mcpServerIn } from '../../src/main/providers/mcp-server.ts';
import { providerById } from '../../src/main/providers/registry.ts';
import type { Call, Dialect } from '../../test/agents/rig/dialects.ts';
import { AGENTS, type AgentName } from '../../test/agents/rig/homes.ts';
import { type Session, START_MS, startSession } from '../../test/agents/rig/session.ts';
import { type Agent, APP_ROOT } from '../../test/support/gateway.ts';
import { type Measure, median, type Row, sample } from '../measure.ts';

const CALLS_A_TURN = 8;
/** Gemini CLI takes an Enter right after a paste for a new line. */
const PASTE_TO_ENTER_MS = 300;

/** What lets each agent run `echo` unasked, and in its own process. */
const UNASKED: Record<AgentName, string[]> = {
  claude: ['--allowedTools', 'Bash'],
  codex: ['--sandbox', 'danger-full-access', '--no-daemon'],
  copilot: ['--allow-all-tools'],
  gemini: ['--yolo'],
  kimi: ['--yolo'],
  opencode: ['--auto'],
  pi: ['--unasked'],
  qwen: ['--yolo'],
};

export const measure: Measure = async ({ quick }) => {
  const sink = createServer((request, response) => request.resume().on('end', () => response.end('{}')));
  await once(sink.listen(0, '127.0.0.1'), 'listening');
  const sinkUrl = `http://127.0.0.1:${(sink.address() as AddressInfo).port}/`;
  const rows: Row[] = [];
  try {
    for (const name of AGENTS) rows.push(...(await measureAgent(name, sinkUrl, quick ? 2 : 7)));
  } finally {
    sink.close();
  }
  return rows;
};

async function measureAgent(name: AgentName, sinkUrl: string, turns: number): Promise<Row[]> {
  const session = await startSession(name, (setUp) => ({ ...setUp, command: [...setUp.command, ...UNASKED[name]] }));
  try {
    const bare = await startUntracked(name, session, session.spec);
    const idle = await startUntracked(name, session, withIdleHooks(name, session, sinkUrl));
    // An agent's first turn loads much of its code.
    const [, ...times] = await sample(turns, async () => ({
      ours: await timeCalls(name, session, session.agent),
      idle: await timeCalls(name, session, idle),
      bare: await timeCalls(name, session, bare),
    }));
    const medianOf = (kind: 'ours' | 'idle' | 'bare'): number => median(times.flatMap((turn) => turn[kind]));
    const row = { what: `A tool call of ${name}, median`, unit: 'ms', ours: medianOf('ours') };
    return [
      { ...row, baseline: { name: 'no hooks', value: medianOf('bare') }, target: { of: 'added', atMost: 25 } },
      {
        ...row,
        baseline: { name: 'hooks that do nothing', value: medianOf('idle') },
        target: { of: 'added', atMost: 11 },
      },
    ];
  } finally {
    await session.stop();
  }
}

/** The same launch, with hooks that are `true` or a post that is answered at once: what the agent spends on having them. */
function withIdleHooks(name: AgentName, { gateway: { home, cwd }, spec }: Session, hookUrl: string): Session['spec'] {
  const { command, env } = providerById(name).launch({
    command: spec.command,
    cwd,
    env: { ...spec.env, HOME: home },
    scratch: mkdtempSync(join(home, 'idle-')),
    hookUrl,
    hookCommand: 'true',
    appRoot: APP_ROOT,
    mcpServer: mcpServerIn(APP_ROOT),
  });
  return { ...spec, command: [...command], env: { ...spec.env, ...env } };
}

/** The shell profile adds nothing to a command. */
async function startUntracked(name: AgentName, { gateway }: Session, spec: Session['spec']): Promise<Agent> {
  const agent = await gateway.launch({ ...spec, profile: 'shell' });
  const { screen } = gateway.core.agents.get(agent.id).terminal;
  await agent.until(() => providerById(name).read(screen.frame()).activity === 'idle', START_MS);
  await agent.until(async () => (await agent.state()).stability.stable);
  return agent;
}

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
  await pause(PASTE_TO_ENTER_MS);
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
