import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startGateway } from '../support/gateway.ts';
import { mainly, SET_UP, scratchHome } from './rig/homes.ts';
import { ScriptedModel } from './rig/model.ts';
import { toolCall } from './rig/tools.ts';

test.for(mainly('claude', 'codex', 'kimi', 'pi'))(
  '%s runs headless: one turn at a time, in one conversation',
  async (name) => {
    const home = scratchHome();
    const [model, gateway] = [await ScriptedModel.start(), await startGateway({ home })];
    onTestFinished(async () => {
      await gateway.stop();
      model.close();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    });
    const spec = { ...SET_UP[name]({ home, cwd: gateway.cwd, modelUrl: model.url }), headless: true };
    const unasked = ['kimi', 'opencode', 'pi'].includes(name);
    // As it is by default.
    if (name === 'opencode') spec.env.OPENCODE_PERMISSION = '{"bash":"allow","*_*_*":"allow"}';
    if (unasked)
      expect((await gateway.call('POST', '/v1/agents', spec)).body.detail.detail).toMatch(/allow_unasked_tools/);
    const agent = await gateway.launch({ ...spec, allow_unasked_tools: unasked });
    const conversation = () => gateway.core.agents.get(agent.id).view().conversation;
    const turn = async (prompt: string, state = 'completed') => {
      const id = await agent.enqueue(prompt);
      return agent.until(
        async () => (await agent.requests()).requests.find((r) => r.request_id === id && r.state === state),
        90_000,
      );
    };

    expect((await turn('--help me, 请 [shell made]')).reply).toBe('That is done.');
    expect(existsSync(join(gateway.cwd, 'made'))).toBe(unasked);
    const first = conversation();
    const hasTools = name !== 'gemini' && name !== 'kimi';
    if (hasTools)
      model.answerNext({ calls: [toolCall(name, 'send_mail', { to: 'operator', subject: 'Hi', body: 'Hi.' })] });
    await turn('And again.');
    expect((await gateway.call('GET', '/v1/mail')).body.messages).toHaveLength(hasTools ? 1 : 0);
    expect([first, conversation(), model.timesHeard('And again.')]).toEqual([expect.any(String), first, 1]);
    await agent.shows('That is done.');

    expect((await agent.prompt('[held say]')).status).toBe(200);
    expect((await agent.prompt('meanwhile')).body.detail.error_code).toBe('not_ready');
    expect((await agent.prompt('meanwhile', 'always')).status).toBe(422);
    await gateway.call('POST', `${agent.base}/requests`, { kind: 'interrupt' });
    await agent.ready();
    expect(await agent.state()).toMatchObject({ last_turn: { result: 'interrupted' }, observation_channels: [] });

    expect((await turn('[fail]', 'failed')).detail).toMatch(/authentication_failed/);
  },
);
