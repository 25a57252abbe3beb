/** `npm run pictures`: redraws docs/images from the real app. Other views go to test-results, for a look. */
import { resolve } from 'node:path';
import { expect, test } from './fixture.ts';

test('the window', async ({ desktop }, info) => {
  const { page } = desktop;
  const look = async (name: string) => {
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: info.outputPath(`${name}-${colorScheme}.png`) });
    }
  };
  await desktop.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.setContentSize(1360, 850));
  await expect(page.getByRole('button', { name: /Shell/ })).toBeVisible();
  await look('welcome');
  await desktop.runCommand('Start an agent');
  await look('start');
  await page.keyboard.press('Escape');

  const api = await desktop.startPractice('api');
  const tests = await desktop.startPractice('tests');
  const audit = await desktop.startPractice('audit');
  await desktop.prompt('tests', 'Run the tests before we release');
  await tests.card.getByRole('button', { name: 'Allow' }).click();
  await expect(tests.status).toHaveText('Ready');
  await desktop.prompt('tests', 'race');
  await desktop.prompt('api', 'Edit the retry loop so that it backs off');
  await desktop.prompt('audit', 'Find every caller, even if it is slow');
  await expect(api.card.getByRole('button', { name: 'Allow' })).toBeEnabled();
  await expect(tests.card.getByRole('button', { name: 'Allow' })).toBeEnabled();
  await expect(audit.status).toHaveText('Working');
  await page.mouse.move(0, 0);
  await page.screenshot({ path: resolve(import.meta.dirname, '../docs/images/window.png') });
  await look('panes');
  await page.getByRole('button', { name: 'Inspect api' }).click();
  await look('inspector');
  await page.keyboard.press('Escape');

  await page.keyboard.press('ControlOrMeta+Shift+P');
  await look('commands');
  await desktop.promptFromPalette('Summarise what failed.\nKeep it short.');
  await expect(desktop.palette.getByRole('alert')).toBeVisible();
  await look('prompt');
});
