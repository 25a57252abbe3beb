import { expect, test } from './fixture.ts';
import { openStandIn } from './stand-in.ts';

test('copy and paste act on a card or the inbox that has the keyboard, and never on the terminal behind', async ({
  desktop,
}) => {
  const { page } = desktop;
  const { pane, agent } = await openStandIn(desktop);
  agent.hook('PermissionRequest', { tool_name: 'Bash', tool_input: { command: 'marmalade' } }).catch(() => {});
  await pane.card.locator('pre').dblclick({ position: { x: 30, y: 16 } });
  await desktop.press('copy');
  await expect.poll(() => desktop.clipboard()).toBe('marmalade');

  await desktop.press('paste');
  await desktop.press('inbox');
  await expect(page.getByRole('dialog', { name: 'Inbox' }).getByRole('region')).toBeFocused();
  await desktop.press('paste');
  await page.keyboard.press('Escape');
  await pane.keyboard.focus();
  await page.keyboard.type('end');
  await expect(pane.screen).toContainText('end');
  await expect(pane.screen).not.toContainText('marmalade');
});

test('the menu selects, copies and pastes in the text field that has the keyboard', async ({ desktop }) => {
  // Playwright cannot see a native menu, so the test takes hold of it as it would pop up.
  await desktop.inMain(({ Menu, notes }) => {
    Menu.prototype.popup = function (this: Electron.Menu) {
      notes.menu = this;
    };
  });
  await desktop.askAsPage('call', 'menu.show', { x: 0, y: 0 });
  const choose = (command: string) =>
    desktop.inMain(
      ({ notes }, command) => void (notes.menu as Electron.Menu).getMenuItemById(command).click(),
      command,
    );
  const pane = await desktop.startPractice('scout');
  await desktop.press('queue');
  const field = pane.root.getByLabel('Queue a prompt');
  await field.fill('quince');
  await choose('select_all');
  await choose('copy');
  await expect.poll(() => desktop.clipboard()).toBe('quince');
  await desktop.page.keyboard.press('End');
  await choose('paste');
  await expect(field).toHaveValue('quincequince');
});

test('a click beside the palette closes its list, but not a form that would lose what was typed', async ({
  desktop,
}) => {
  const { page, palette } = desktop;
  await desktop.runCommand('New task');
  await page.keyboard.type('A long objective');
  await page.mouse.click(5, 400);
  await page.keyboard.press('Tab');
  await expect(palette.getByLabel('Objective')).toHaveValue('A long objective');
  await page.keyboard.press('Escape');
  await expect(palette).toBeHidden();

  await desktop.press('palette');
  await expect(palette).toBeVisible();
  await page.mouse.click(5, 400);
  await expect(palette).toBeHidden();
});

test('a prompt half written in the agenda is still there after a visit to another tab', async ({ desktop }) => {
  const pane = await desktop.startPractice('scout');
  await desktop.press('queue');
  await pane.root.getByLabel('Queue a prompt').fill('Half a thought');
  await desktop.press('new_tab');
  await expect(pane.root).toBeHidden();
  await pane.title.click();
  await expect(pane.root.getByLabel('Queue a prompt')).toHaveValue('Half a thought');
});
