import { readFileSync, writeFileSync } from 'node:fs';
import type { Desktop } from './desktop.ts';
import { expect, test } from './fixture.ts';

const paneCount = async (desktop: Desktop) => (await desktop.call('GET', '/agents')).body.agents.length;

test('saved settings apply at once, and a mistake names its line and changes nothing', async ({ desktop }) => {
  const { page } = desktop;
  const file = desktop.settingsFile;
  const scheme = expect(page.locator('html'));
  await page.emulateMedia({ colorScheme: null });
  const pane = await desktop.startPractice('alpha');

  const commented = readFileSync(file, 'utf8');
  await desktop.runCommand('Use the dark theme');
  await scheme.toHaveCSS('color-scheme', 'dark');
  expect(readFileSync(file, 'utf8')).toBe(commented.replace('"theme": "system"', '"theme": "dark"'));

  writeFileSync(file, '{"theme": "light", "font": {"size": 18}, "keys": {"palette": "F2"}}');
  await scheme.toHaveCSS('color-scheme', 'light');
  await expect(pane.screen).toHaveCSS('font-size', '18px');
  await expect(page.getByRole('button', { name: 'Commands' })).toContainText('F2');

  writeFileSync(file, '{\n"theme": "dark",\n"fnot": {}\n}');
  const mistakes = page.getByRole('region', { name: 'Mistakes in the settings' });
  await expect(mistakes).toContainText(`${file}:3: There is no "fnot". Did you mean "font"?`);
  await scheme.toHaveCSS('color-scheme', 'light');
  await desktop.press('palette');
  await expect(desktop.palette).toBeHidden();
  await page.keyboard.press('F2');
  await expect(desktop.palette).toBeVisible();

  writeFileSync(file, commented);
  await expect(mistakes).toBeHidden();
});

test('Ctrl and Alt with a letter reach the program, and a shortcut on any layout does not', async ({ desktop }) => {
  test.skip(process.platform !== 'linux', 'These are the Linux keys.');
  const { page } = desktop;
  const command = ['sh', '-c', 'stty raw -echo; printf listening:; exec cat -vu'];
  await desktop.call('POST', '/agents', { name: 'keys', command, cwd: desktop.folder });
  const pane = desktop.pane('keys');
  await expect(pane.screen).toContainText('listening:');
  await pane.keyboard.focus();

  for (const letter of 'ntdwpuqr') await page.keyboard.press(`Control+${letter}`);
  await pane.keyboard.dispatchEvent('keydown', { key: 'З', code: 'KeyP', ctrlKey: true, shiftKey: true });
  await expect(desktop.palette).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(pane.keyboard).toBeFocused();
  await page.keyboard.press('Alt+f');
  await expect(pane.screen).toContainText('listening:^N^T^D^W^P^U^Q^R^[f');
});

test('the menu shows the keys in force, and its items and their keys each run a command once', async ({ desktop }) => {
  test.skip(process.platform !== 'linux', 'The menu pops up only on Linux.');
  const { page } = desktop;
  await desktop.startPractice('alpha');
  writeFileSync(desktop.settingsFile, '{"keys": {"split_right": "F6", "palette": "F2", "close": null}}');
  await expect(page.getByRole('button', { name: 'Commands' })).toContainText('F2');

  // Playwright cannot see a native menu, so the test takes hold of it as it pops up.
  await desktop.inMain(({ Menu, notes }) => {
    notes.menu = new Promise((resolve) => {
      const { popup } = Menu.prototype;
      Menu.prototype.popup = function (this: Electron.Menu, options) {
        setImmediate(() => {
          this.closePopup();
          resolve(this);
        });
        return popup.call(this, options);
      };
    });
  });
  await page.getByRole('button', { name: 'Menu', exact: true }).click();
  const keys = await desktop.inMain(async ({ notes }) => {
    const items = ((await notes.menu) as Electron.Menu).items.flatMap(({ submenu }) => submenu?.items ?? []);
    items.find(({ id }) => id === 'split_right')?.click();
    return Object.fromEntries(items.map(({ label, accelerator }) => [label, accelerator ?? null]));
  });
  expect(keys).toMatchObject({ 'Split right': 'F6', 'New tab': 'Ctrl+Shift+T', 'Close this pane': null });
  await expect(desktop.pane('shell').keyboard).toBeFocused();
  await page.keyboard.press('F6');
  await expect(desktop.pane('shell-2').keyboard).toBeFocused();
  expect(await paneCount(desktop)).toBe(3);
  expect(await desktop.askAsPage('call', 'menu.show', { x: 0, y: 0 })).toEqual({
    kind: 'reply',
    id: expect.any(Number),
  });
  expect(await desktop.inMain(({ Menu }) => Menu.getApplicationMenu())).toBeNull();
});
