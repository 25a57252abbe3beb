import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from './fixture.ts';
import { openStandIn } from './stand-in.ts';

test('nothing in a request can disguise it on its card or in the inbox', async ({ desktop }) => {
  const { pane, agent } = await openStandIn(desktop);
  const command = `ls <b>x</b>\x1b[2K\u202e${' '.repeat(900)}; rm a${'\n'.repeat(200)}rm b`;
  agent.hook('PermissionRequest', { tool_name: 'Bash', tool_input: { command } }).catch(() => {});
  const rows = ['ls <b>x</b>U+001B[2KU+202E900 spaces; rm a', '199 blank lines', 'rm b'];
  await expect(pane.card.locator('pre > div')).toHaveText(rows);
  await expect(pane.card.getByText('rm b')).toBeInViewport();
  await pane.card.getByRole('button', { name: 'Deny', exact: true }).click();
  await expect(pane.card).toBeHidden();

  const questions = [{ question: '<i>Keep</i>\u2067 it?', options: [{ label: 'Keep\u202e' }, { label: '<u>No</u>' }] }];
  agent.hook('PermissionRequest', { tool_name: 'AskUserQuestion', tool_input: { questions } }).catch(() => {});
  await expect(pane.card).toContainText('Keep');
  await desktop.runCommand('Open the inbox');
  for (const place of [pane.card, desktop.page.getByRole('dialog')]) {
    await expect(place.locator('h2').last()).toHaveText('<i>Keep</i>U+2067 it?');
    await expect(place.locator('button.button', { hasText: 'Keep' })).toContainText('KeepU+202E');
    await expect(place.locator('button.button', { hasText: '<u>No</u>' })).toHaveCount(1);
    expect(await place.textContent()).not.toMatch(/\p{Cf}/u);
  }
});

test('the window stays on its page through a link, a script, a new window and a dropped file', async ({ desktop }) => {
  const { app, page } = desktop;
  const home = page.url();
  const file = join(desktop.folder, 'other.html');
  writeFileSync(file, '<h1>Elsewhere</h1>');
  const url = pathToFileURL(file).href;
  const address = () => desktop.inMain(({ window }) => window.webContents.getURL());

  const devtools = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    const data = { items: [], files: [file], dragOperationsMask: 1 };
    await devtools.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
  }
  expect(await page.evaluate((url) => window.open(url), url)).toBeNull();
  const link = `Object.assign(document.createElement('a'), { href: '${url}' }).click()`;
  for (const script of [link, `location.href = '${url}'`]) {
    const stopped = await desktop.inMain(
      ({ window: { webContents: contents } }, script) =>
        new Promise((resolve) => {
          contents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented));
          void contents.executeJavaScript(script);
        }),
      script,
    );
    expect(stopped).toBe(true);
  }
  expect([await address(), app.windows().length]).toEqual([home, 1]);

  // Chromium lets nobody stop a move to the blank page, so that one is undone.
  await desktop.inMain(({ window: { webContents: contents } }) => {
    void contents.executeJavaScript(`location.href = 'about:blank'`);
    return new Promise((resolve) => contents.once('did-navigate', () => resolve(null)));
  });
  await expect.poll(address).toBe(home);
  await expect(page.getByRole('button', { name: 'Commands' })).toBeVisible();
});
