import { mkdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixture.ts';

test('closed panes come back, and past conversations are searched, resumed and erased', async ({ desktop }) => {
  test.slow();
  const { page, palette } = desktop;
  await page.setViewportSize({ width: 1280, height: 720 });
  const [api, docs] = [await desktop.startPractice('api'), await desktop.startPractice('docs')];
  await api.root.click();
  await page.keyboard.type('Why is the <b>invoice</b> total wrong? 请检查发票');
  await page.keyboard.press('Enter');
  await docs.root.click();
  await desktop.promptFromPalette('Explain the refund policy');
  const counts = async () =>
    (await desktop.call('GET', '/history')).body.conversations.map((each) => each.message_count);
  await expect.poll(counts).toEqual([2, 2]);

  await test.step('one key reopens the last', async () => {
    await api.root.click();
    await expect(api.status).toHaveText('Ready');
    await desktop.press('close');
    await expect(api.root).toBeHidden();
    await desktop.press('reopen');
    await expect(api.screen).toContainText('Resumed conversation');
    await expect(api.keyboard).toBeFocused();
  });

  await test.step('the list reopens any, and says when a folder has gone', async () => {
    const cwd = join(desktop.folder, 'spike');
    mkdirSync(cwd);
    await desktop.call('POST', '/agents', { name: 'spike', profile: 'shell', cwd });
    for (const name of ['docs', 'api', 'spike']) await desktop.call('DELETE', `/agents/${name}`);
    rmdirSync(cwd);
    await desktop.runCommand('Show the closed panes');
    await expect(palette.getByRole('option')).toHaveText([/^spike/, /^api/, /^docs.*refund policy/]);
    await page.keyboard.press('Enter');
    await expect(palette.getByRole('alert')).toContainText('spike cannot be reopened. There is no folder');
    await page.keyboard.type('refund');
    await page.keyboard.press('Enter');
    await expect(docs.keyboard).toBeFocused();
  });

  const options = palette.getByRole('option');
  const transcript = palette.getByRole('region', { name: 'Conversation' });
  await test.step('a search finds what was typed, shows it as text, and resumes it', async () => {
    await desktop.press('history');
    await expect(options).toHaveCount(2);
    await page.keyboard.type('"invoi 发票');
    await expect(options.locator('b')).toHaveText(['invoice', '发票']);
    await expect(transcript).toContainText('Why is the <b>invoice</b> total wrong?');
    await page.keyboard.press('Enter');
    await expect(api.screen).toContainText('Resumed conversation');
    await expect(api.keyboard).toBeFocused();
  });

  await test.step('a conversation that is open is shown', async () => {
    await desktop.press('history');
    await expect(options).toHaveCount(2);
    await page.keyboard.press('ArrowDown');
    await expect(transcript).toContainText('invoice');
    await options.filter({ hasText: 'refund' }).click();
    await expect(transcript).toContainText('refund');
    await palette.getByRole('button', { name: 'Go to its pane' }).click();
    await expect(docs.keyboard).toBeFocused();
    expect((await desktop.call('GET', '/agents')).body.agents).toHaveLength(2);
  });

  await test.step('erasing asks first, and takes the palette’s copy too', async () => {
    await desktop.press('history');
    await page.keyboard.type('refund');
    await expect(options).toHaveCount(1);
    await palette.getByRole('button', { name: 'Erase this conversation' }).press('Enter');
    await page.keyboard.press('Escape');
    await expect(options).toHaveCount(1);
    await palette.getByRole('button', { name: 'Erase this conversation' }).press('Enter');
    await page.getByRole('alertdialog').getByRole('button', { name: 'Erase' }).click();
    await expect(desktop.toast).toHaveText('The conversation is erased.');
    await expect(palette.getByRole('status')).toHaveText('Nothing matches.');
    await expect(palette.getByRole('combobox')).toBeFocused();
    await page.keyboard.press('Escape');
    await desktop.press('prompt');
    await page.keyboard.press('ArrowUp');
    await expect(palette.locator('textarea')).toHaveValue('');
    await page.keyboard.press('Escape');

    await desktop.runCommand('Clear the history');
    await page.getByRole('alertdialog').getByRole('button', { name: 'Clear history' }).click();
    await expect(desktop.toast).toHaveText('The history is cleared.');
    expect(await counts()).toEqual([]);
  });
});
