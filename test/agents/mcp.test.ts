/** Each real agent, set up as docs/mcp.md says, drives another through `interlock mcp`. */
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { APP_ROOT } from '../support/gateway.ts';
import type { Call } from './rig/dialects.ts';
import { AGENTS, type AgentName, put, SET_UP } from './rig/homes.ts';
import { ScriptedModel } from './rig/model.ts';
import { START_MS, startSession } from './rig/session.ts';

const SERVER = {
  command: process.execPath,
  args: [join(APP_ROOT, 'src/cli/index.ts'), 'mcp'],
  env: { ELECTRON_RUN_AS_NODE: '1' },
};
const CONFIG = JSON.stringify({ mcpServers: { interlock: SERVER } });

/** Each connects the server, and gives the flags that this takes. */
const CONNECT: Record<AgentName, (home: string) => string[]> = {
  claude: () => ['--mcp-config', CONFIG],
  codex(home) {
    const interlock = {
      ...SERVER,
      env_vars: ['INTERLOCK_URL', 'INTERLOCK_TOKEN', 'INTERLOCK_AGENT'],
      required: true,
      startup_timeout_sec: 60,
    };
    appendFileSync(join(home, '.codex/config.toml'), stringify({ mcp_servers: { interlock } }));
    return [];
  },
  gemini(home) {
    // Gemini refuses to set Electron's variable itself.
    const args = ['ELECTRON_RUN_AS_NODE=1', SERVER.command, ...SERVER.args];
    const interlock = { command: 'env', args, env: { INTERLOCK_TOKEN: '$INTERLOCK_TOKEN' } };
    put(join(home, 'demo/.gemini/settings.json'), JSON.stringify({ mcpServers: { interlock } }));
    return [];
  },
  kimi(home) {
    put(join(home, '.kimi-code/mcp.json'), CONFIG);
    return [];
  },
  opencode(home) {
    const interlock = { type: 'local', command: [SERVER.command, ...SERVER.args], environment: SERVER.env };
    put(join(home, '.config/opencode/opencode.jsonc'), JSON.stringify({ mcp: { interlock } }));
    return [];
  },
};

const TOOL_PREFIX = { gemini: 'mcp_interlock_', opencode: 'interlock_' };

function callOf(agent: AgentName, tool: string, input: object): Call {
  if (agent === 'codex') return { name: tool, namespace: 'mcp__interlock', input };
  return { name: (TOOL_PREFIX[agent] ?? 'mcp__interlock__') + tool, input };
}

test.for(AGENTS)('%s drives another agent, and is refused when it tries to answer its decision', async (name) => {
  const {
    agent: lead,
    model,
    gateway,
    made,
    stop,
  } = await startSession(name, (setUp, { home }) => ({
    ...setUp,
    name: 'lead',
    command: [...setUp.command, ...CONNECT[name](home)],
  }));
  const workerModel = await ScriptedModel.start();
  onTestFinished(() => stop().then(() => workerModel.close()));
  const place = { home: gateway.home, cwd: gateway.cwd, modelUrl: workerModel.url };
  const worker = await gateway.launch({ name: 'worker', ...SET_UP[name === 'claude' ? 'codex' : 'claude'](place) });
  await worker.ready(START_MS);

  /** Has the lead's model call one tool, which the user allows, and gives what the model was then told. */
  async function use(tool: string, input: object) {
    model.answerNext({ calls: [callOf(name, tool, input)] });
    const request = await lead.enqueue(`Use ${tool}.`);
    expect((await lead.answer(await lead.decision(), 'allow')).status).toBe(200);
    await lead.request(request, 'completed');
    return model.lastRequest;
  }

  await use('queue_prompt', { agent: 'worker', prompt: 'Please [shell driven]' });
  const decision = await worker.decision();
  expect(workerModel.timesHeard('[From the agent lead] Please [shell driven]')).toBe(1);

  expect(await use('answer_decision', { decision_id: decision.id, option_id: 'allow' })).toContain(
    'Only the operator may do this.',
  );
  expect([made('driven'), (await worker.decision()).id]).toEqual([false, decision.id]);
});
