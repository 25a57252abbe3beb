import type { Desktop } from './desktop.ts';
import { expect, test } from './fixture.ts';

/** Sends the prompt that meets a permission request between its paste and its Enter. */
async function race(desktop: Desktop, name: string) {
  const { status, body } = await desktop.prompt(name, 'race');
  expect([status, body.detail.error_code, body.detail.details.paste_delivered]).toEqual([409, 'AGENT_BUSY', true]);
}

test('start an agent, prompt it, allow inline, meet a decision, get notified and resume', async ({
  desktop,
  dunst,
}) => {
  const { page, palette, toast } = desktop;
  const pane = desktop.pane('scout');

  await desktop.runCommand('Start an agent');
  await palette.getByRole('radio', { name: /Practice/ }).check();
  await palette.getByLabel('Name').fill('scout');
  await page.keyboard.press('Enter');
  await expect(pane.status).toHaveText('Ready');
  await expect(pane.keyboard).toBeFocused();

  await desktop.promptFromPalette('run: echo allowed-$((6 * 7))');
  await expect(toast).toHaveText('Sent to scout.');
  await expect(pane.status).toHaveText('Needs you');
  await expect(pane.card).toContainText('echo allowed-$((6 * 7))');
  await pane.card.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect(pane.card).toBeHidden();
  await expect(pane.status).toHaveText('Ready');

  await desktop.promptFromPalette('race');
  await expect(palette.getByRole('alert')).toContainText('Pasted into scout, but Enter was not pressed');
  await expect(palette.getByRole('textbox', { name: 'Prompt' })).toHaveValue('race');
  if (dunst) {
    expect(await dunst.takeAll(1)).toContainEqual({
      title: 'Prompt held back: scout is busy',
      body: expect.stringContaining('The text was pasted, but Enter was not pressed'),
    });
  }
  await palette.getByRole('button', { name: 'Go to the pane' }).click();
  await expect(pane.root.locator('.cards')).toBeFocused();
  await expect(pane.parked.getByRole('button', { name: 'Resume' })).toBeDisabled();
  await pane.card.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect.poll(() => desktop.isSettled('scout')).toBe(true);
  await pane.parked.getByRole('button', { name: 'Resume' }).click();
  await expect(toast).toHaveText('Sent to scout.');
  await expect(pane.parked).toBeHidden();

  await desktop.runCommand('Send a prompt');
  await expect(palette.getByRole('alert')).toContainText('has since been sent, edited or discarded');
  await palette.getByRole('textbox', { name: 'Prompt' }).selectText();
  await desktop.page.keyboard.type('next');
  await expect(palette.getByRole('checkbox', { name: /scout/ })).toBeChecked();
});

test('Discard clears a parked prompt and leaves the agent ready', async ({ desktop }) => {
  const pane = await desktop.startPractice('scout');
  await race(desktop, 'scout');
  await pane.card.getByRole('button', { name: 'Deny', exact: true }).click();
  await expect.poll(() => desktop.isSettled('scout')).toBe(true);
  await pane.parked.getByRole('button', { name: 'Discard' }).click();
  await expect(desktop.toast).toHaveText('Cleared the prompt from scout.');
  await expect(pane.status).toHaveText('Ready');
});

test('a notification leads to its pane, and a repeat replaces it with its markup escaped', async ({
  desktop,
  dunst,
}) => {
  test.skip(!dunst, 'dunst runs on Linux');
  if (!dunst) return;
  const first = await desktop.startPractice('first');
  const second = await desktop.startPractice('<b>R&D');
  await first.root.click();
  await race(desktop, '<b>R&D');
  // The card is in view, so only the refusal is told.
  await expect.poll(dunst.displayed).toBe(1);
  dunst.clickNewest();
  await expect(second.keyboard).toBeFocused();
  expect((await desktop.call('GET', '/decisions')).body.decisions).toHaveLength(1);
  dunst.dismissAll();

  for (const prompt of ['one', 'two', 'three']) expect((await desktop.prompt('<b>R&D', prompt)).status).toBe(409);
  expect((await dunst.take()).body).toContain('Nothing was pasted into &lt;b&gt;R&amp;D');
});

test('a refused prompt keeps its text after the palette closes', async ({ desktop }) => {
  const pane = await desktop.startPractice('scout');
  await desktop.prompt('scout', 'test');
  await expect(pane.card).toBeVisible();
  await desktop.promptFromPalette('first line\nsecond line');
  await expect(desktop.palette.getByRole('alert')).toContainText('Not sent.');
  await desktop.page.keyboard.press('Escape');
  await expect(desktop.palette).toBeHidden();
  await desktop.runCommand('Send a prompt');
  await expect(desktop.palette.getByRole('textbox', { name: 'Prompt' })).toHaveValue('first line\nsecond line');
});

test('a folder that does not exist is named, and the form stays', async ({ desktop }) => {
  await desktop.runCommand('Start an agent');
  await desktop.palette.getByRole('textbox', { name: 'Folder' }).fill(`${desktop.folder}/missing`);
  await desktop.page.keyboard.press('Enter');
  await expect(desktop.palette.getByRole('alert')).toContainText(`${desktop.folder}/missing`);
});
