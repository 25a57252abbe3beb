/** Continue's CLI is not built in. All that Interlock knows of it is the example file. */
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { APP_ROOT, startGateway } from '../support/gateway.ts';
import { put, scratchHome } from './rig/homes.ts';
import { ScriptedModel } from './rig/model.ts';
import { START_MS } from './rig/session.ts';
import { decisionAbout, interrupt, press } from './rig/user.ts';

const EXAMPLE = readFileSync(join(APP_ROOT, 'resources/agents/cn.yaml'), 'utf8');

test('a declared agent has state, dialogs, the queue, recipes and resume, and takes a prompt only when idle', async () => {
  const [home, model] = [scratchHome(), await ScriptedModel.start()];
  const scripted = {
    name: 'Scripted',
    provider: 'openai',
    model: 'gpt-4o',
    apiBase: `${model.url}/v1`,
    apiKey: 'made-up',
  };
  put(join(home, '.continue/config.yaml'), JSON.stringify({ name: 'Rig', version: '1.0.0', models: [scripted] }));
  put(join(home, '.continue/.onboarding_complete'), '');
  put(join(home, 'data/agents/cn.yaml'), EXAMPLE);
  let gateway = await startGateway({ home });
  onTestFinished(async () => {
    await gateway.stop();
    model.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  let agent = await gateway.launch({ profile: 'cn', cols: 100, rows: 30 });
  onTestFinished(async ({ task }) => task.result.state === 'fail' && console.error(await agent.screen()));
  await agent.ready(START_MS);

  const first = await agent.enqueue('Two lines,\nand a command: [held shell made]');
  const long = `Then this. ${'It goes on. '.repeat(90)}The end.`;
  const second = await agent.enqueue(long);
  await agent.until(async () => model.holding && (await agent.state()).turn.phase === 'active');
  for (const policy of ['ready_only', 'if_no_pending', 'always']) {
    expect((await agent.prompt('y', policy)).body.detail.error_code).toBe('not_ready');
  }
  model.release();
  expect(await decisionAbout(agent, 'touch made')).toMatchObject({ options: [] });
  expect([(await agent.prompt('y', 'always')).status, existsSync(join(gateway.cwd, 'made'))]).toEqual([409, false]);
  await press(agent, '\r');
  await agent.request(first, 'completed');
  await agent.request(second, 'completed');
  expect([model.heard, existsSync(join(gateway.cwd, 'made'))]).toEqual([
    ['Two lines,\nand a command: [held shell made]', long],
    true,
  ]);

  await agent.type('mine');
  await agent.until(async () => (await agent.state()).surface.editing_input === 'yes');
  expect((await agent.prompt('Ours', 'always')).status).toBe(409);
  await agent.type('\x15');
  await agent.enqueue('[held say]');
  await agent.until(async () => model.holding && (await agent.state()).turn.id);
  await interrupt(agent);
  model.release();

  await gateway.stop();
  gateway = await startGateway({ home });
  agent = gateway.attach(agent);
  await agent.shows('The end.', START_MS);
  const inputs = { question: 'From a recipe.', agents: ['cn'] };
  const { id } = (await gateway.call('POST', '/v1/recipes/ask-all/run', { cwd: gateway.cwd, inputs })).body;
  await agent.until(async () => (await gateway.call('GET', `/v1/runs/${id}`)).body.state === 'completed');
  expect([model.timesHeard('From a recipe.'), model.lastRequest.includes('Two lines')]).toEqual([1, true]);
});
