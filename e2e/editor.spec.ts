import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { makeRepository } from '../test/support/repository.ts';
import { expect, test } from './fixture.ts';

const ICON = resolve(import.meta.dirname, '../resources/icon.png');

test('the editor completes files, takes pictures and saved prompts, and a pane takes a pasted picture', async ({
  desktop,
}) => {
  test.slow();
  const { page, palette, folder } = desktop;
  const editor = palette.getByRole('textbox', { name: 'Prompt' });
  const selected = palette.getByRole('option', { selected: true });
  const pictures = palette.getByRole('list', { name: 'Pictures' }).getByRole('listitem');
  const prompts = join(makeRepository(folder), '.interlock/prompts');
  mkdirSync(prompts, { recursive: true });
  writeFileSync(join(prompts, 'review.md'), 'Review it.\n');
  writeFileSync(join(prompts, 'empty.md'), '');
  writeFileSync(join(folder, 'release notes.md'), '');
  const pane = await desktop.startPractice('scout');

  await desktop.runCommand('Send a prompt');
  await page.keyboard.type('See @re');
  await expect(selected).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(selected).toBeHidden();
  await page.keyboard.type('lnot');
  await expect(selected).toHaveText('release notes.md');
  await page.keyboard.press('Enter');
  await expect(editor).toHaveValue('See @"release notes.md" ');

  await desktop.inMain(({ clipboard, nativeImage, ClipboardItem }, icon) => {
    const picture = nativeImage.createFromPath(icon);
    // The GitHub workflow also runs this on the newest Electron, whose clipboard is the web's.
    if (!ClipboardItem) return clipboard.writeImage(picture);
    return clipboard.write([new ClipboardItem({ 'image/png': new Blob([picture.toPNG()], { type: 'image/png' }) })]);
  }, ICON);
  await desktop.press('paste');
  await expect(pictures).toHaveText(['image.png']);
  const devtools = await page.context().newCDPSession(page);
  const { x, y } = await editor.boundingBox();
  const data = { items: [], files: [ICON, join(folder, 'src/retry.ts')], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await devtools.send('Input.dispatchDragEvent', { type, x: x + 20, y: y + 20, data });
  }
  await expect(pictures).toHaveText(['image.png', 'icon.png']);
  await expect(editor).toHaveValue('See @"release notes.md" @src/retry.ts ');

  await page.keyboard.press('ControlOrMeta+/');
  await expect(palette.getByRole('alert')).toContainText('empty.md: The prompt is blank.');
  await page.keyboard.type('rev');
  await page.keyboard.press('ControlOrMeta+Enter');
  const text = 'See @"release notes.md" @src/retry.ts Review it.';
  await expect(editor).toHaveValue(text);
  await palette.getByRole('button', { name: 'Remove icon.png' }).click();
  await page.keyboard.press('ControlOrMeta+s');
  await page.keyboard.type('mine');
  await page.keyboard.press('Enter');
  await expect(palette.getByText(/^Saved as .*mine\.md$/)).toBeVisible();
  expect(readFileSync(join(desktop.dataDir, 'prompts/mine.md'), 'utf8')).toBe(`${text}\n`);
  await expect(pane.screen).not.toContainText('Review it.');

  await palette.getByRole('radio', { name: 'Queue', exact: true }).check();
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(desktop.toast).toHaveText('Queued for scout.');
  const [sent, path] = (await desktop.call('GET', '/agents/scout/requests')).body.requests[0].prompt.split('\n');
  expect([sent, readFileSync(path, 'latin1').slice(1, 4)]).toEqual([text, 'PNG']);

  const command = ['sh', '-c', 'echo listening; read path; cp "$path" pasted.png; cat'];
  await desktop.call('POST', '/agents', { name: 'reader', command, cwd: folder });
  await desktop.runCommand('Go to reader');
  await expect(desktop.pane('reader').screen).toContainText('listening');
  await desktop.press('paste');
  await expect(desktop.pane('reader').screen).toContainText('image.png');
  await page.keyboard.press('Enter');
  await expect
    .poll(
      () =>
        existsSync(join(folder, 'pasted.png')) && readFileSync(join(folder, 'pasted.png')).equals(readFileSync(path)),
    )
    .toBe(true);
});

test("the overview's reply box is the same editor", async ({ desktop }) => {
  const { page, folder } = desktop;
  const { keyboard } = page;
  const overview = page.getByRole('dialog', { name: 'Overview' });
  const box = overview.getByRole('textbox', { name: 'Reply to scout' });
  const pictures = overview.getByRole('list', { name: 'Pictures' }).getByRole('listitem');
  mkdirSync(join(makeRepository(folder), '.interlock/prompts'), { recursive: true });
  writeFileSync(join(folder, '.interlock/prompts/review.md'), 'Review');
  const pane = await desktop.startPractice('scout');
  await desktop.startPractice('other');

  await desktop.runCommand('Show the overview');
  await keyboard.type('@retry');
  await expect(overview.getByRole('listbox', { name: 'Files' })).toContainText('src/retry.ts');
  await keyboard.press('ArrowDown');
  await keyboard.press('ArrowUp');
  await keyboard.press('Enter');
  await box.evaluate((area: HTMLTextAreaElement) => area.setSelectionRange(0, 0));
  await keyboard.press('ControlOrMeta+/');
  await overview.getByRole('option', { name: /^review/ }).click();
  await keyboard.type(' ');
  await overview.locator('input[type=file]').setInputFiles(ICON);
  await expect(pictures).toHaveText(['icon.png']);

  await keyboard.press('Alt+ArrowDown');
  await expect(overview.getByRole('textbox', { name: 'Reply to other' })).toBeFocused();
  await expect(pictures).toHaveCount(0);
  await keyboard.press('ArrowUp');
  await expect(box).toHaveValue('Review @src/retry.ts ');
  await expect(pictures).toHaveText(['icon.png']);
  await keyboard.press('ControlOrMeta+Enter');
  await expect(pictures).toHaveCount(0);
  await expect(pane.screen).toContainText('Review @src/retry.ts');
  await expect(box).toHaveValue('');
});

test('the start form passes on a model and a permission mode, and remembers neither', async ({ desktop }) => {
  const { palette } = desktop;
  const mode = (name: string) => palette.getByRole('radio', { name, exact: true });
  const program = join(desktop.folder, 'claude');
  writeFileSync(program, '#!/bin/sh\necho "flags: $1 $2 $3 $4"; exec cat', { mode: 0o755 });
  writeFileSync(desktop.settingsFile, JSON.stringify({ agents: { claude: { command: [program] } } }));
  await expect.poll(async () => JSON.stringify(await desktop.askAsPage('call', 'profiles.list'))).toContain(program);

  await desktop.runCommand('Start an agent');
  await mode('Claude Code').check();
  await mode('Skip all checks').check();
  await mode('Practice agent').check();
  await expect(palette.getByLabel('Model')).toBeHidden();
  await mode('Claude Code').check();
  await expect(mode('Default')).toBeChecked();
  await mode('Skip all checks').check();
  await expect(palette).toContainText('Claude Code will run any command and change any file without asking you.');
  await palette.getByLabel('Model').fill('opus');
  await palette.getByLabel('Name').fill('bold');
  await palette.getByRole('button', { name: 'Start with no permission checks' }).click();
  await expect(desktop.pane('bold').screen).toContainText('flags: --model opus --permission-mode bypassPermissions');

  await desktop.runCommand('Start an agent');
  await mode('Claude Code').check();
  await expect(mode('Default')).toBeChecked();
  await expect(palette.getByLabel('Model')).toHaveValue('');
});
