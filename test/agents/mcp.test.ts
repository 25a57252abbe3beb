/** Each real agent has Interlock's MCP server with no set-up: it reports a task, uses mail, and drives another agent. */
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { APP_ROOT, startGateway, until } from '../support/gateway.ts';
import type { Call } from './rig/dialects.ts';
import { AGENTS, type AgentName, mainly, type Place, put, SET_UP, type SetUp } from './rig/homes.ts';
import { ScriptedModel } from './rig/model.ts';
import { type Session, START_MS, startSession } from './rig/session.ts';
import { reportTask, toolCall } from './rig/tools.ts';
import { withSettings } from './rig/users/claude.ts';
import { editConfig } from './rig/users/codex.ts';
import { addSettings } from './rig/users/gemini.ts';
import * as qwen from './rig/users/qwen.ts';

const MATRIX = Boolean(process.env.MATRIX);

function editOpencode({ home }: Place, settings: object) {
  const file = join(home, '.config/opencode/opencode.json');
  put(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...settings }));
}

/** Each agent's default rules and sandbox, but for one rule of the user's against `list_agents`. Claude's sandbox is on. */
const USERS: Record<AgentName, (setUp: SetUp, place: Place) => unknown> = {
  claude: (setUp, place) =>
    withSettings(setUp, place, {
      sandbox: { enabled: true, failIfUnavailable: true },
      permissions: { deny: ['mcp__interlock__list_agents'] },
    }),
  codex: (_, place) =>
    editConfig(place, (config) => {
      delete config.sandbox_mode;
      delete config.approval_policy;
      config.mcp_servers = { interlock: { command: 'replaced-by-the-launch', disabled_tools: ['list_agents'] } };
    }),
  copilot: ({ command }) => command.push('--deny-tool=interlock(list_agents)'),
  gemini: (_, { home }) =>
    put(
      join(home, '.gemini/policies/mine.toml'),
      stringify({ rule: [{ mcpName: 'interlock', toolName: 'list_agents', decision: 'deny', priority: 0 }] }),
    ),
  kimi: (_, { home }) =>
    put(
      join(home, '.kimi-code/config.toml'),
      stringify({ permission: { rules: [{ decision: 'deny', pattern: 'mcp__*__list_agents' }] } }),
    ),
  // By default opencode asks about no MCP tool.
  opencode: (_, place) =>
    editOpencode(place, {
      permission: {
        interlock_list_agents: 'deny',
        interlock_read_screen: 'ask',
        interlock_queue_prompt: 'ask',
        interlock_answer_decision: 'ask',
      },
    }),
  // The user's extension asks before the tools that drive another agent.
  pi: ({ command }) => command.push('--exclude-tools', 'mcp__interlock__list_agents'),
  qwen: (_, place) => qwen.addSettings(place, { permissions: { deny: ['mcp__interlock__list_agents'] } }),
};

/** Starts the agent for a task, which its model reports at once. `firstRequest` is the first that offers the tool. */
async function startWorker(name: AgentName, customise: (setUp: SetUp, place: Place) => unknown, report: Call) {
  let task = async () => undefined;
  let firstRequest = '';
  const session = await startSession(
    name,
    (setUp, place) => {
      customise(setUp, place);
      return setUp;
    },
    undefined,
    async (spec, { gateway, model }) => {
      model.answerOnceOffered('report_task', () => {
        firstRequest = model.lastRequest;
        return { calls: [report] };
      });
      // Tall enough that a warning from the start is still in view after the first turn.
      const agent = { ...spec, name: 'lead', cwd: gateway.cwd, rows: 70 };
      const { id } = (await gateway.call('POST', '/v1/tasks', { objective: 'Paint it.', agent })).body;
      task = async () => (await gateway.call('GET', `/v1/tasks/${id}`)).body;
      return gateway.attach({ id: await until(async () => (await task()).agent_id), name: 'lead' });
    },
  );
  onTestFinished(session.stop);
  await session.agent.until(async () => (await task()).state === 'completed');
  expect((await task()).summary).toBe('Painted.');
  await session.agent.ready();
  expect(await session.agent.screen()).not.toMatch(/MCP issues|Unrecognized tool|MCP.* failed/i);
  return { ...session, firstRequest };
}

const asked = ({ agent }: Session) =>
  agent.events().filter((event) => event.kind === 'decision_opened' && event.decision_kind !== 'trust');

/** Has the model make one call, and gives what it was then told. `option` is the user's answer, if the agent is to ask. */
async function use({ agent, model }: Session, call: Parameters<ScriptedModel['answerNext']>[0], option?: string) {
  model.answerNext(call);
  const request = await agent.enqueue('Go on.');
  if (option) expect((await agent.answer(await agent.decision(), option)).status).toBe(200);
  await agent.request(request, 'completed');
  return model.lastRequest;
}

/** A command that stays in the agent's sandbox. */
const SANDBOXED: Partial<Record<AgentName, (command: string) => Call>> = {
  claude: (command) => ({ name: 'Bash', input: { command } }),
  codex: (cmd) => ({ name: 'exec_command', input: { cmd, login: true } }),
};

test.for(mainly('claude', 'codex', 'pi'))(
  '%s reports and uses mail unasked, asks before it drives another, and answers no decision',
  async (name) => {
    const session = await startWorker(name, USERS[name], reportTask(name, 'Painted.').calls[0]);
    const { agent: lead, gateway, made, firstRequest } = session;
    const calling = (tool: string, input = {}) => ({ calls: [toolCall(name, tool, input)] });
    expect(firstRequest).toContain('End the task that you were started for.');

    await gateway.call('POST', '/v1/mail/send', { to: 'lead', subject: 'Colour', body: 'Make it amber.' });
    const letter = toolCall(name, 'send_mail', { to: 'operator', subject: 'Done', body: 'It is painted.' });
    expect(await use(session, { calls: [letter, toolCall(name, 'read_mail')] })).toContain('Make it amber.');
    expect((await gateway.call('GET', '/v1/mail')).body.messages).toMatchObject([
      { from: 'lead', body: 'It is painted.' },
    ]);
    expect(asked(session)).toEqual([]);

    const sandboxed = SANDBOXED[name];
    if (sandboxed) {
      const calls = [sandboxed('interlock task report --status completed')];
      const told = await use(session, { calls }, name === 'claude' ? 'allow' : undefined);
      expect(told).toContain('A sandbox keeps this command from reaching Interlock.');
    }

    // Kimi Code applies no rule of the user's itself, and asks.
    expect(await use(session, calling('list_agents'), name === 'kimi' ? 'deny' : undefined)).not.toContain(
      'queue_depth',
    );

    const workerModel = await ScriptedModel.start();
    onTestFinished(() => workerModel.close());
    const place = { home: gateway.home, cwd: gateway.cwd, modelUrl: workerModel.url };
    const worker = await gateway.launch({ name: 'worker', ...SET_UP[name === 'claude' ? 'codex' : 'claude'](place) });
    await use(session, calling('read_screen', { agent: 'worker' }), 'allow');
    await worker.ready(START_MS);

    await use(session, calling('queue_prompt', { agent: 'worker', prompt: 'Please [shell driven]' }), 'allow');
    const decision = await worker.decision();
    expect(workerModel.timesHeard('[From the agent lead] Please [shell driven]')).toBe(1);

    const answering = calling('answer_decision', { decision_id: decision.id, option_id: 'allow' });
    expect(await use(session, answering, 'allow')).toContain('Only the operator may do this.');
    expect([made('driven'), (await worker.decision()).id, await lead.decisions()]).toEqual([false, decision.id, []]);
  },
);

/** Starts an Interlock whose MCP server comes up only once there is a file `go` in the home. */
function startWithLateServer(home: string) {
  const appRoot = join(home, 'install');
  mkdirSync(join(appRoot, 'bin'), { recursive: true });
  for (const entry of readdirSync(APP_ROOT))
    if (entry !== 'bin') symlinkSync(join(APP_ROOT, entry), join(appRoot, entry));
  const launcher = `#!/bin/sh\nuntil [ -e ${home}/go ]; do sleep 0.05; done\nexec ${APP_ROOT}/bin/interlock "$@"`;
  writeFileSync(join(appRoot, 'bin/interlock'), launcher, { mode: 0o755 });
  return startGateway({ home, appRoot });
}

// The other agents wait for their servers before a turn.
test.for(AGENTS.filter((name) => ['claude', 'codex', 'qwen'].includes(name)))(
  '%s gets the tools within its turn if the server comes up after that has begun',
  async (name) => {
    const { agent, model, gateway, stop } = await startSession(name, undefined, startWithLateServer);
    onTestFinished(stop);
    const letter = toolCall(name, 'send_mail', { to: 'operator', subject: 'Late', body: 'I have the tools.' });
    model.answerOnceOffered('send_mail', { calls: [letter] });
    const request = await agent.enqueue('Write to me.');
    await agent.until(() => model.timesHeard('Write to me.'));
    put(join(gateway.home, 'go'), '');
    await agent.request(request, 'completed');
    expect((await gateway.call('GET', '/v1/mail')).body.messages).toMatchObject([{ body: 'I have the tools.' }]);
    expect(agent.events().filter(({ kind }) => kind === 'turn_started')).toHaveLength(1);
  },
);

const BY_HAND = { command: 'interlock', args: ['mcp'] };
const NOTES = { command: 'node', args: [join(import.meta.dirname, 'rig/users/slow-server.mjs')] };

/** Each adds the server by hand, as version 0.1 told its users to, beside another of the user's own. */
const ADDED_BY_HAND: typeof USERS = {
  claude({ command }, { home }) {
    const file = join(home, '.claude.json');
    put(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), mcpServers: { interlock: BY_HAND } }));
    command.push('--mcp-config', JSON.stringify({ mcpServers: { notes: NOTES } }));
  },
  codex: (_, place) =>
    editConfig(place, (config) => {
      const env_vars = ['INTERLOCK_URL', 'INTERLOCK_TOKEN', 'INTERLOCK_AGENT'];
      config.mcp_servers = { interlock: { ...BY_HAND, env_vars }, notes: NOTES };
    }),
  copilot: (_, { home }) =>
    put(join(home, '.copilot/mcp-config.json'), JSON.stringify({ mcpServers: { interlock: BY_HAND, notes: NOTES } })),
  gemini: (_, place) =>
    addSettings(place, {
      mcpServers: { interlock: { ...BY_HAND, env: { INTERLOCK_TOKEN: '$INTERLOCK_TOKEN' } }, notes: NOTES },
    }),
  kimi: (_, { home }) =>
    put(join(home, '.kimi-code/mcp.json'), JSON.stringify({ mcpServers: { interlock: BY_HAND, notes: NOTES } })),
  opencode: (_, place) =>
    editOpencode(place, {
      permission: {},
      mcp: {
        interlock: { type: 'local', command: ['interlock', 'mcp'] },
        notes: { type: 'local', command: [NOTES.command, ...NOTES.args] },
      },
    }),
  pi(_, { home }) {
    const mcpServers = { interlock: { ...BY_HAND, exposure: 'direct' }, notes: { ...NOTES, exposure: 'direct' } };
    put(join(home, '.pi/agent/mcp.json'), JSON.stringify({ mcpServers }));
  },
  qwen: (_, place) =>
    qwen.addSettings(place, { mcpServers: { interlock: { ...BY_HAND, alwaysLoadTools: true }, notes: NOTES } }),
};

test.runIf(MATRIX).for(AGENTS)('%s has each tool once if the user has added the server by hand', async (name) => {
  // Kimi Code keeps the user's server, under the name that Claude Code would give it.
  const [report] = reportTask(name === 'kimi' ? 'claude' : name, 'Painted.').calls;
  const session = await startWorker(name, ADDED_BY_HAND[name], report);
  expect(session.firstRequest.split('End the task that you were started for.')).toHaveLength(2);
  expect(session.firstRequest).toContain('notes');
  expect(asked(session)).toEqual([]);
});
