/** The model and the permission mode that a start chooses, by what the real agents then do. */
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import type { PermissionMode } from '../../src/shared/agents.ts';
import { startGateway } from '../support/gateway.ts';
import { type AgentName, mainly, put } from './rig/homes.ts';
import { START_MS, startSession } from './rig/session.ts';

/** The name that the user gives, and the one that the API is then asked for. */
const MODELS: Record<AgentName, [string, RegExp]> = {
  claude: ['haiku', /^claude-haiku/],
  codex: ['gpt-other', /^gpt-other$/],
  copilot: ['other', /^other$/],
  gemini: ['gemini-2.5-pro', /^gemini-2.5-pro$/],
  kimi: ['mine', /^other$/],
  opencode: ['rig/other', /^other$/],
  pi: ['rig/other', /^other$/],
  qwen: ['other', /^other$/],
};

/** What each agent shows of its other modes. Codex shows none, but tells its model. */
const SIGNS: [AgentName, PermissionMode, RegExp][] = [
  ['claude', 'plan', /plan mode on/],
  ['claude', 'ask', /manual mode on/],
  ['claude', 'edits', /accept edits on/],
  ['claude', 'auto', /auto mode on/],
  ['codex', 'ask', /`sandbox_mode` is `read-only`/],
  ['codex', 'edits', /`sandbox_mode` is `workspace-write`/],
  ['copilot', 'plan', /Plan · /],
  ['gemini', 'plan', /plan \S+ to/],
  ['gemini', 'ask', /\S+ to accept edits/],
  ['gemini', 'edits', /auto-accept edits/],
  ['kimi', 'plan', /^ plan /im],
  ['kimi', 'auto', /Ask When Needed/],
  ['opencode', 'plan', /Plan · /],
  ['qwen', 'plan', /plan mode \(/],
  ['qwen', 'ask', /Ask permissions/],
  ['qwen', 'edits', /auto-accept edits/],
  ['qwen', 'auto', /Auto mode \(/],
];

function startWith(name: AgentName, permission_mode: PermissionMode, model?: string) {
  return startSession(name, (setUp, { home, modelUrl }) => {
    // Claude asks once whether the user means it, and refuses root outside a sandbox.
    put(join(home, '.claude/settings.json'), JSON.stringify({ skipDangerousModePermissionPrompt: true }));
    const providers = { rig: { type: 'openai', base_url: `${modelUrl}/v1`, api_key: 'made-up' } };
    const models = { mine: { provider: 'rig', model: 'other', max_context_size: 200_000 } };
    put(join(home, '.kimi-code/config.toml'), stringify({ providers, models }));
    // pi has no permission modes. This flag is its user's extension's.
    if (name === 'pi') return { ...setUp, command: [...setUp.command, '--unasked'], model };
    return { ...setUp, env: { ...setUp.env, IS_SANDBOX: '1' }, model, permission_mode };
  });
}

test.for(mainly('claude', 'codex'))(
  '%s uses the chosen model and skips its permissions, after a resume too',
  async (name) => {
    const session = await startWith(name, 'skip', MODELS[name][0]);
    let { gateway } = session;
    onTestFinished(async () => {
      await gateway.stop();
      await session.stop();
    });
    async function runsUnasked(file: string) {
      const agent = gateway.attach(session.agent);
      await agent.ready(START_MS);
      // With no sandbox, Codex refuses a request to leave it.
      if (name === 'codex')
        session.model.answerNext({ calls: [{ name: 'exec_command', input: { cmd: `touch ${file}` } }] });
      await agent.request(
        await agent.enqueue(name === 'codex' ? `Make ${file}.` : `[shell ${file}]`),
        'completed',
        START_MS,
      );
      expect(session.made(file), await agent.screen()).toBe(true);
      expect(session.model.lastModel).toMatch(MODELS[name][1]);
    }

    await runsUnasked('first-file');
    await gateway.stop();
    gateway = await startGateway({ home: gateway.home });
    await runsUnasked('second-file');
    expect(session.model.lastRequest).toContain('first-file');
  },
);

test.runIf(process.env.MATRIX).for(SIGNS)('%s starts in the mode %s', async ([name, mode, sign]) => {
  const { agent, model, stop } = await startWith(name, mode);
  onTestFinished(stop);
  await agent.request(await agent.enqueue('Hello.'), 'completed', START_MS);
  expect(name === 'codex' ? model.lastRequest : await agent.screen()).toMatch(sign);
});

test.runIf(process.env.MATRIX)('headless, Codex takes the model and the mode too', async () => {
  const { gateway, spec, model, stop } = await startWith('codex', 'edits', 'gpt-other');
  onTestFinished(stop);
  const agent = await gateway.launch({ ...spec, headless: true });
  await agent.request(await agent.enqueue('Hello.'), 'completed', START_MS);
  expect([model.lastModel, model.lastRequest]).toEqual(['gpt-other', expect.stringContaining('is `workspace-write`')]);
});
