/** What each agent reports of its usage, and how its work goes on after its vendor's limit. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { NO_USAGE } from '../../src/shared/usage.ts';
import { type AgentName, mainly, type Place, put, type SetUp } from './rig/homes.ts';
import { allowanceHeaders, LIMIT_REACHED } from './rig/limits.ts';
import { type Session, START_MS, startSession } from './rig/session.ts';
import { press } from './rig/user.ts';

const MINUTE = 60_000;
const RESET = Math.ceil(Date.now() / MINUTE) * MINUTE + 120 * MINUTE + MINUTE / 2;
const resets_at = new Date(RESET).toISOString();
const allowances = [{ name: '5-hour', used_percent: 37, resets_at }];

/** After a request of 40,000 tokens and a reply of 2,000. */
const REPORTED = {
  claude: {
    context_tokens: 40_000,
    context_window: 1e6,
    context_percent: 4,
    cost_usd: expect.closeTo(0.2),
    allowances,
  },
  codex: { context_tokens: 42_000, context_window: 258_400, context_percent: 16, allowances },
  copilot: { context_tokens: 42_000, context_window: 200_000, context_percent: 21 },
  gemini: { context_tokens: 40_000 },
  kimi: { context_tokens: 42_000, context_percent: 17 },
  opencode: { context_tokens: 42_000, context_window: 100_000, context_percent: 42, cost_usd: expect.closeTo(0.15) },
  pi: { context_tokens: 42_000, context_window: 100_000, context_percent: 42, cost_usd: expect.closeTo(0.15) },
  qwen: { context_tokens: 40_000, context_window: 200_000, context_percent: 20 },
};

const USERS: Partial<Record<AgentName, (setUp: SetUp, place: Place) => SetUp>> = {
  /** A subscriber, with a made-up token and a status line of their own. */
  claude({ command, env: { ANTHROPIC_AUTH_TOKEN: _, ...env } }, { home }) {
    const statusLine = { type: 'command', command: 'echo my own line' };
    put(join(home, '.claude/settings.json'), JSON.stringify({ statusLine }));
    return { command, env: { ...env, CLAUDE_CODE_OAUTH_TOKEN: 'made-up', CLAUDE_CODE_SUBSCRIPTION_TYPE: 'pro' } };
  },
  /** With a model whose window and prices it knows. */
  opencode(setUp, { home }) {
    const file = join(home, '.config/opencode/opencode.json');
    const config = JSON.parse(readFileSync(file, 'utf8'));
    config.provider.rig.models.scripted = { limit: { context: 100_000, output: 8000 }, cost: { input: 3, output: 15 } };
    put(file, JSON.stringify(config));
    return setUp;
  },
};

async function start(name: AgentName) {
  const session = await startSession(name, USERS[name]);
  onTestFinished(session.stop);
  return session;
}

const viewOf = async ({ gateway }: Session) => (await gateway.call('GET', '/v1/agents')).body.agents[0];
const resumeAt = ({ gateway, agent }: Session, body = {}) => gateway.call('PUT', `${agent.base}/timed-resume`, body);

test.for(mainly('claude', 'codex', 'pi'))(
  '%s reports its usage and its limit, and then goes on with every prompt once',
  async (name) => {
    const session = await start(name);
    const { agent, model } = session;
    const namesNoReset = ['copilot', 'kimi', 'pi', 'qwen'].includes(name);
    const usage = async () => (await viewOf(session)).usage;
    model.report = { tokens: { input: 40_000, output: 2000 }, headers: allowanceHeaders(37, RESET) };
    await agent.enqueue('Warm up.');
    await agent.until(async () => (await agent.state()).last_turn.result === 'success', START_MS);
    await expect.poll(usage).toEqual({ ...NO_USAGE, ...REPORTED[name] });
    if (name === 'claude') await agent.shows('my own line');

    model.answer = () => LIMIT_REACHED[name](RESET);
    const [first, second] = [await agent.enqueue('Paint the door.'), await agent.enqueue('Oil the hinge.')];
    await agent.until(async () => (namesNoReset ? (await usage()).limit : (await usage()).limit?.resets_at));
    const { limit } = await usage();
    expect(limit.retries).toBe(name === 'opencode');
    if (namesNoReset) expect(limit.resets_at).toBeNull();
    else expect(Math.abs(Date.parse(limit.resets_at) - RESET)).toBeLessThan(MINUTE);
    if (name === 'opencode') {
      expect(agent.events()).toContainEqual(expect.objectContaining({ kind: 'limit_awaited' }));
      await agent.request(await agent.enqueueInterrupt(), 'completed');
      expect((await usage()).limit).toBeNull();
      return;
    }

    if (name === 'gemini') {
      await agent.shows('2. Stop');
      await press(agent, '2');
    }
    await agent.request(first, 'failed');
    expect((await usage()).limit.resets_at?.slice(0, 16)).toBe(limit.resets_at?.slice(0, 16));
    expect((await agent.requests()).paused).toMatch(namesNoReset ? /usage limit\.$/ : /usage limit\. It resets /);

    model.answer = undefined;
    expect((await resumeAt(session, { at: new Date(Date.now() + 500).toISOString() })).status).toBe(200);
    await agent.request(second, 'completed');
    const asked = model.lastRequest.match(/Paint the door|Continue with it|Oil the hinge/g);
    // Gemini CLI forgets the prompt that failed, and is told it again.
    const stopped = name === 'gemini' ? ['Continue with it', 'Paint the door'] : ['Paint the door', 'Continue with it'];
    expect(asked).toEqual([...stopped, 'Oil the hinge']);
    expect(await agent.screen()).not.toContain('Continuing automatically at');
    expect((await usage()).limit).toBeNull();
  },
);

// Claude Code waits over a minute after the reset.
test.runIf(process.env.MATRIX)('when Claude Code goes on by itself, it is not also asked to', async () => {
  const session = await start('claude');
  const { agent, model } = session;
  model.answerNext(LIMIT_REACHED.claude(Date.now() + 8000));
  const [first, second] = [await agent.enqueue('Paint the door.'), await agent.enqueue('Oil the hinge.')];
  await agent.request(first, 'failed');
  await agent.shows(/Continuing (automatically|shortly)/);
  await resumeAt(session, { at: new Date(RESET).toISOString() });
  await agent.until(async () => (await agent.state()).last_turn.result === 'success', 150_000);
  await resumeAt(session, { at: new Date().toISOString() });
  await agent.request(second, 'completed');
  expect(model.lastRequest.match(/Paint the door|Continue with it|Oil the hinge/g)).toEqual([
    'Paint the door',
    'Oil the hinge',
  ]);
});
