/** The main job, in the window, on every agent as a heavy user has it: hooks of their own, vim mode, keys and a sandbox. */
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect as expectOnPage } from '@playwright/test';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Desktop } from '../../e2e/desktop.ts';
import { until } from '../support/gateway.ts';
import { mainly, SET_UP, scratchHome } from './rig/homes.ts';
import { ScriptedModel } from './rig/model.ts';
import { START_MS } from './rig/session.ts';
import { USERS } from './rig/users/index.ts';

const shown = expectOnPage.configure({ timeout: START_MS });

let home: string;
let model: ScriptedModel;
let desktop: Desktop;

beforeAll(async () => {
  home = scratchHome();
  model = await ScriptedModel.start();
  desktop = await Desktop.launch(home);
});

afterAll(async () => {
  await desktop.app.close();
  model.close();
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
});

test.for(mainly('claude', 'codex'))(
  '%s is prompted, allowed inline, refused by a hook and interrupted',
  async (name, { onTestFinished }) => {
    const place = { home, cwd: desktop.folder, modelUrl: model.url };
    const call = async (method: string, path: string, body?: object) =>
      (await desktop.call(method, `/agents/${name}${path}`, body)).body;
    const pane = desktop.pane(name);
    await desktop.call('POST', '/agents', {
      name,
      cwd: place.cwd,
      ...USERS[name].heavyUser(SET_UP[name](place), place),
    });
    onTestFinished(async ({ task }) => {
      if (task.result?.state === 'fail')
        console.error((await call('GET', '/screen')).text, await call('GET', '/state'));
      await call('DELETE', '');
    });
    if (name === 'kimi') {
      await shown(pane.card).toContainText('Trust this folder');
      await until(async () => (await call('GET', '/state')).stability.stable);
      await call('POST', '/input', { data: '\r' });
    }
    await shown(pane.status).toHaveText('Ready');

    await desktop.promptFromPalette(`[shell made-by-${name}]`);
    await shown(pane.card).toContainText(`touch made-by-${name}`);
    // The palette stays open to say so if the agent took over 5 s to confirm, as opencode may with its first prompt.
    if (await desktop.palette.isVisible()) await desktop.page.keyboard.press('Escape');
    expect(
      (await call('POST', '/control/prompt', { prompt: 'Barging in.', admission_policy: 'always' })).detail,
    ).toMatchObject({
      error_code: 'AGENT_BUSY',
    });
    expect(existsSync(join(place.cwd, `made-by-${name}`))).toBe(false);
    await pane.card.getByRole('button', { name: 'Allow', exact: true }).click();
    await shown(pane.status).toHaveText('Ready');
    expect(existsSync(join(place.cwd, `made-by-${name}`))).toBe(true);

    async function queue(request: object, state: string) {
      const { request_id } = await call('POST', '/requests', request);
      return () =>
        until(async () => {
          const found = await call('GET', `/requests/${request_id}`);
          return found.state === state && found;
        }, START_MS);
    }
    const prompt = (text: string) => ({ kind: 'submit_prompt', payload: { prompt: text } });
    const refused = await queue(prompt('This is FORBIDDEN.'), 'failed');
    // opencode's full interface is not told what its plugin said.
    expect((await refused()).detail).toContain(name === 'opencode' ? 'Failed to send prompt' : 'Not on my watch');
    await shown(pane.status).toHaveText('Turn failed');

    const slow = await queue(prompt(`[held say ${name}]`), 'failed');
    await until(() => model.holds(name));
    await (await queue({ kind: 'interrupt' }, 'completed'))();
    expect((await slow()).detail).toBe('The turn was interrupted.');
    model.release();

    model.recital = `The last word of ${name}.`;
    model.answer = () => ({ text: [model.recital] });
    const { reply } = await (await queue(prompt('And now?'), 'completed'))();
    model.answer = undefined;
    expect([reply, model.timesHeard('Barging in.')]).toEqual([model.recital, 0]);
  },
);
