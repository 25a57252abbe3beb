/** docs/guide/first-ten-minutes.md, word for word. With `npm run pictures`, it also draws that page's pictures. */
import { resolve } from 'node:path';
import { expect, test } from './fixture.ts';

test('the first ten minutes', async ({ desktop }) => {
  const { page } = desktop;
  const picture = async (name: string) => {
    const path = resolve(import.meta.dirname, `../docs/images/${name}.png`);
    if (process.env.PICTURES) await page.screenshot({ path, animations: 'disabled' });
  };
  const practice = desktop.pane('practice');
  await expect(page.getByRole('button', { name: /Shell/ })).toBeVisible();
  await picture('welcome');
  await page.getByRole('button', { name: 'Try the practice agent' }).click();
  await expect(practice.status).toHaveText('Ready');

  await expect(practice.keyboard).toBeFocused();
  await page.keyboard.type('test\n');
  await expect(practice.card.getByRole('button', { name: 'Allow', exact: true })).toBeEnabled();
  await desktop.press('review');
  await expect(practice.root.locator('.cards')).toBeFocused();
  await page.keyboard.press('Alt+Y');
  await expect(practice.card).toBeHidden();
  await expect(practice.status).toHaveText('Ready');

  await desktop.press('prompt');
  await page.keyboard.type('race');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(practice.card).toBeVisible();
  await expect(page.getByRole('button', { name: 'Resume' })).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(practice.card.getByRole('button', { name: 'Deny', exact: true })).toBeEnabled();
  await picture('parked');
  await desktop.press('inspect');
  await expect(page.getByText('Would refuse')).toHaveCount(3);
  await picture('inspector');
  await desktop.press('inspect');
  await practice.card.getByRole('button', { name: 'Deny', exact: true }).click();
  await expect.poll(() => desktop.isSettled('practice')).toBe(true);
  await page.getByRole('button', { name: 'Resume' }).click();
  await expect(page.getByRole('button', { name: 'Resume' })).toBeHidden();

  await desktop.press('split_right');
  const shell = desktop.pane('shell');
  await expect(shell.keyboard).toBeFocused();
  await page.keyboard.type(
    'interlock list; interlock send practice "What does this do?" --queue --wait; echo "status $?"\n',
  );
  await expect(shell.screen).toContainText('status 0');
});
