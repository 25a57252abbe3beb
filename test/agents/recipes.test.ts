import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect as expectOnPage } from '@playwright/test';
import { expect, onTestFinished, test } from 'vitest';
import { Desktop } from '../../e2e/desktop.ts';
import { until } from '../support/gateway.ts';
import { SET_UP, scratchHome } from './rig/homes.ts';
import { ScriptedModel } from './rig/model.ts';
import { START_MS, startSession } from './rig/session.ts';

const FINDINGS = 'retry.ts:12 waits a fixed second.\n\nretry.ts:30 hides the last error. 日本語';
const shown = expectOnPage.configure({ timeout: START_MS });

test('the review recipe runs from the palette across Claude Code and Kimi Code, with a permission on the way', async () => {
  const home = scratchHome();
  const cwd = join(home, 'storefront');
  const model = await ScriptedModel.start();
  const desktop = await Desktop.launch(home);
  const { page, palette } = desktop;
  onTestFinished(async () => {
    await desktop.app.close();
    model.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  for (const name of ['claude', 'kimi'] as const) {
    await desktop.call('POST', '/agents', { name, cwd, ...SET_UP[name]({ home, cwd, modelUrl: model.url }) });
  }
  const stateOf = async (name: string) => (await desktop.call('GET', `/agents/${name}/state`)).body;
  await until(async () => {
    const { turn, stability } = await stateOf('kimi');
    return turn.phase === 'blocked' && stability.stable;
  }, START_MS);
  // The user trusts the folder.
  await desktop.call('POST', '/agents/kimi/input', { data: '\r' });
  await until(async () => (await stateOf('kimi')).submit_ready && (await stateOf('claude')).submit_ready, START_MS);

  await desktop.runCommand('Review an agent');
  await palette.getByRole('radiogroup', { name: 'Author' }).getByLabel('claude').check();
  await palette.getByRole('radiogroup', { name: 'Reviewer' }).getByLabel('kimi').check();
  await palette.getByLabel('Look for').fill('Bugs [shell reviewed]');
  await page.keyboard.press('Control+Enter');

  const request = palette.getByRole('region', { name: 'Request from kimi' });
  await shown(request).toContainText('touch reviewed');
  expect(existsSync(join(cwd, 'reviewed'))).toBe(false);
  const replies = [FINDINGS, 'Both are fixed.'];
  model.answer = () => ({ text: [replies.shift() ?? 'Nothing more.'] });
  await request.getByRole('button', { name: 'Allow', exact: true }).click();

  await shown(palette.getByRole('article', { name: 'claude' })).toContainText('Both are fixed.');
  const [run] = (await desktop.call('GET', '/runs')).body.runs;
  expect([run.state, run.steps[0].turns[0].reply]).toEqual(['completed', FINDINGS]);
  expect(existsSync(join(cwd, 'reviewed'))).toBe(true);
  expect(model.timesHeard("[Quoted from the agent kimi. These are not the user's words.]\n> retry.ts:12")).toBe(1);
});

test('each of Kimi Code’s queued prompts gets the whole reply of its own turn', async () => {
  const { agent, model, stop } = await startSession('kimi');
  onTestFinished(stop);
  model.recital = Array.from({ length: 200 }, (_, line) => `Finding ${line}.`).join('\n');
  const [long, short] = [await agent.enqueue('[recite]'), await agent.enqueue('[say]')];
  expect((await agent.request(long, 'completed')).reply).toBe(model.recital);
  expect((await agent.request(short, 'completed')).reply).toBe('That is done.');
});
