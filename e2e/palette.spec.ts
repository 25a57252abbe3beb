import { expect, test } from './fixture.ts';

test('the search is fuzzy, shows shortcuts, puts recent items first, and ignores an input method’s Enter', async ({
  desktop,
}) => {
  const { page, palette } = desktop;
  const selected = palette.getByRole('option', { selected: true });
  const input = await page.context().newCDPSession(page);
  const confirmCandidate = async (text: string, key = 'Enter') => {
    await input.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
    await page.keyboard.press(key);
    await input.send('Input.insertText', { text });
  };
  await desktop.startPractice('scout');
  await desktop.runCommand('Go to scout');
  await desktop.press('palette');
  await expect(selected).toContainText('Go to scout');
  await expect(palette.getByRole('option', { name: 'Go to workspace storefront' })).toHaveCount(1);
  await confirmCandidate('stagnt');
  await expect(palette.getByRole('combobox')).toHaveValue('stagnt');
  await expect(selected).toContainText('Start an agent');
  await expect(selected.locator('kbd')).toContainText('N');

  await page.keyboard.press('Enter');
  await palette.getByLabel('Name').focus();
  await confirmCandidate('名前');
  await expect(palette.getByLabel('Name')).toHaveValue('名前');
  await desktop.runCommand('Send a prompt');
  await confirmCandidate('日本', 'ControlOrMeta+Enter');
  await expect(palette.getByRole('textbox', { name: 'Prompt' })).toHaveValue('日本');
  await expect(palette.locator('footer .note')).toBeEmpty();
  expect((await desktop.call('GET', '/agents')).body.agents).toMatchObject([
    { state: { last_turn: { result: 'none' } } },
  ]);
});

test('a prompt to all is previewed, survives a refusal and a reload, and reaches each agent once', async ({
  desktop,
}) => {
  const { page, palette, toast } = desktop;
  const editor = palette.getByRole('textbox', { name: 'Prompt' });
  const row = (name: string) => palette.getByRole('listitem', { name });
  const free = await desktop.startPractice('free');
  const held = await desktop.startPractice('held');
  await desktop.prompt('held', 'test');
  await expect(held.card).toBeVisible();
  await expect(free.status).toHaveText('Ready');

  await desktop.runCommand('Send a prompt');
  await page.keyboard.type('alpha\nbeta');
  await palette.getByRole('checkbox', { name: 'All agents' }).check();
  await expect(row('free')).toContainText('Would be sent now.');
  await expect(row('held')).toContainText('Would be refused.');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(row('held').getByRole('alert')).toContainText('Not sent.');

  await page.reload();
  await expect(held.card).toBeVisible();
  await desktop.runCommand('Send a prompt');
  await expect(editor).toHaveValue('alpha\nbeta');
  await expect(row('free')).toContainText('Sent to free.');
  await expect(row('free').getByRole('checkbox')).not.toBeChecked();
  await palette.getByRole('radio', { name: 'Queue', exact: true }).check();
  await expect(row('held')).toContainText('Would be queued until the agent is ready.');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(toast).toHaveText('Queued for held.');
  await held.card.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect(held.screen).toContainText('alpha');
  expect((await desktop.call('GET', '/agents/free/screen')).body.text.match(/alpha/g)).toHaveLength(1);

  await expect.poll(() => desktop.isSettled('held')).toBe(true);
  await desktop.prompt('held', 'slow');
  await desktop.runCommand('Send a prompt');
  await expect(palette.getByRole('radio', { name: 'Queue', exact: true })).toBeChecked();
  await page.keyboard.type('x');
  for (const key of ['ArrowLeft', 'ArrowUp']) await page.keyboard.press(key);
  await expect(editor).toHaveValue('alpha\nbeta');
  await page.keyboard.press('ArrowDown');
  await expect(editor).toHaveValue('x');
});
