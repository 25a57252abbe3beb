import { writeFileSync } from 'node:fs';
import type { Desktop } from './desktop.ts';
import { expect, test } from './fixture.ts';

const pending = async (desktop: Desktop) => (await desktop.call('GET', '/decisions')).body.decisions;

test('one key goes round what needs you, and the inbox answers only a deliberate choice', async ({
  desktop,
  dunst,
}) => {
  const { page } = desktop;
  const inbox = page.getByRole('dialog', { name: 'Inbox' });
  const allow = inbox.getByRole('button', { name: 'Allow', exact: true });
  // Linux keeps no count without a launcher that shows it, so the request for one is watched.
  await desktop.inMain(({ app, notes }) => {
    app.setBadgeCount = (count) => Reflect.set(notes, 'badge', count);
  });
  const badge = () => desktop.inMain(({ notes }) => notes.badge);
  const panes = [];
  for (const [name, prompt] of Object.entries({ one: 'run: echo "<b>one"', two: 'edit', three: 'test' })) {
    const pane = await desktop.startPractice(name);
    await desktop.prompt(name, prompt);
    await expect(pane.root).toHaveAttribute('data-needs-you', 'true');
    panes.push(pane);
  }
  await expect.poll(badge).toBe(3);
  if (dunst) expect(dunst.displayed()).toBe(0);
  for (const index of [1, 2, 0]) {
    await desktop.runCommand('Go to the next that needs you');
    await expect(panes[index].root.locator('.cards')).toBeFocused();
  }

  await desktop.runCommand('Open the inbox');
  await expect(inbox.getByRole('option')).toHaveCount(3);
  await expect(inbox.getByRole('region')).toContainText('one · Practice agent · ~/storefront');
  await expect(inbox.locator('pre')).toHaveText('echo "<b>one"');
  await expect(allow).toBeEnabled();
  for (const key of ['ControlOrMeta+Enter', '1', 'Enter', 'Space', 'y', 'ControlOrMeta+Enter'])
    await page.keyboard.press(key);
  await expect(allow).toHaveAttribute('aria-pressed', 'false');
  expect(await pending(desktop)).toHaveLength(3);

  // The chosen request is settled elsewhere, just before the keys come.
  await page.keyboard.press('1');
  await expect(allow).toHaveAttribute('aria-pressed', 'true');
  await desktop.call('POST', `/decisions/${(await pending(desktop))[0].id}/answer`, { option_id: 'deny' });
  await expect(inbox).toContainText('That request is settled');
  for (const key of ['ControlOrMeta+Enter', '1', 'ControlOrMeta+Enter', 'ArrowDown']) await page.keyboard.press(key);
  await expect(inbox.locator('pre')).toContainText('+    const delay');
  await expect(allow).toBeEnabled();
  expect(await pending(desktop)).toHaveLength(2);

  // Keys that stay down answer one request, and not the next.
  await page.keyboard.down('1');
  await page.keyboard.down('Control');
  await page.keyboard.down('Enter');
  await page.keyboard.up('Control');
  await expect(inbox.locator('pre')).toHaveText('npm test');
  await expect(allow).toBeEnabled();
  for (const key of ['1', 'Control', 'Enter']) await page.keyboard.down(key);
  for (const key of ['1', 'Control', 'Enter']) await page.keyboard.up(key);
  await expect(allow).toHaveAttribute('aria-pressed', 'false');
  expect(await pending(desktop)).toMatchObject([{ agent: 'three' }]);

  await inbox.getByRole('button', { name: 'Deny', exact: true }).click();
  await expect(inbox).toContainText('Nothing waits');
  await expect.poll(badge).toBe(0);
  if (dunst) await expect.poll(dunst.displayed).toBe(0);
  await expect(panes[1].screen).toContainText('Retries now start');
  await expect(panes[2].screen).toContainText("I haven't run the tests");
});

test('news from out of sight notifies once, is withdrawn when stale, and leads to its pane', async ({
  desktop,
  dunst,
}) => {
  test.skip(!dunst, 'dunst runs on Linux');
  if (!dunst) return;
  const unread = async () => (await desktop.askAsPage('call', 'unread.list')).value.agents;
  const pane = await desktop.startPractice('scout');
  const send = async (prompt: string) => {
    await expect.poll(() => desktop.isSettled('scout')).toBe(true);
    expect((await desktop.prompt('scout', prompt)).status).toBe(200);
  };
  await send('hello');
  await expect(pane.screen).toContainText('Exponential');
  await expect.poll(() => desktop.isSettled('scout')).toBe(true);
  await desktop.runCommand('New tab');
  await expect(pane.root).toBeHidden();
  await send('run: echo "<i>"');
  expect(await dunst.take()).toEqual({ title: 'scout needs you', body: 'Run a command\necho "&lt;i&gt;"' });
  await desktop.press('review');
  await pane.card.getByRole('button', { name: 'Deny', exact: true }).click();
  await expect(pane.screen).toContainText("I won't run it");
  await expect.poll(() => desktop.isSettled('scout')).toBe(true);
  expect([dunst.displayed(), await unread()]).toEqual([0, []]);

  await desktop.runCommand('New tab');
  await expect(pane.root).toBeHidden();
  await send('fail');
  expect((await dunst.take()).title).toBe('scout failed');
  await send('hello');
  await expect.poll(dunst.displayed).toBe(1);
  expect(await unread()).toHaveLength(1);
  await desktop.runCommand('Go to the next that needs you');
  await expect(pane.keyboard).toBeFocused();
  await expect.poll(dunst.displayed).toBe(0);
  expect(await unread()).toEqual([]);

  writeFileSync(desktop.settingsFile, '{"notifications": {"decisions": false}}');
  await expect
    .poll(() => desktop.askAsPage('follow', 'settings.follow'))
    .toMatchObject({ item: { settings: { notifications: { decisions: false } } } });
  await desktop.runCommand('New tab');
  await expect(pane.root).toBeHidden();
  await send('test');
  await expect(pane.status).toHaveText('Needs you');
  expect(dunst.displayed()).toBe(0);
  await desktop.press('review');
  await pane.card.getByRole('button', { name: 'Deny', exact: true }).click();
  await expect(pane.status).toHaveText('Ready');

  const script = String.raw`read; printf '\033]777;notify;Build;a < b\007'; read; printf '\033]9;Deployed\007'; read`;
  await desktop.call('POST', '/agents', { name: 'job', command: ['bash', '-c', script], cwd: desktop.folder });
  await expect(desktop.pane('job').root).toBeVisible();
  await desktop.call('POST', '/agents/job/input', { data: '\r' });
  expect(await dunst.take()).toEqual({ title: 'job: Build', body: 'a &lt; b' });

  await desktop.closeWindow();
  await expect.poll(() => desktop.page.isClosed()).toBe(true);
  // Closing the window says that the agents run on.
  await dunst.take();
  await desktop.call('POST', '/agents/job/input', { data: '\r' });
  expect(await dunst.take()).toEqual({ title: 'job', body: 'Deployed' });
  await send('hello');
  await expect.poll(dunst.displayed).toBe(1);
  const reopened = desktop.app.waitForEvent('window');
  dunst.clickNewest();
  await expect((await reopened).getByRole('region', { name: 'scout pane' }).getByRole('textbox')).toBeFocused();
});

test('a notification that the system will not show is told in the window', async ({ desktop }) => {
  await desktop.inMain(({ Notification }) => {
    Notification.prototype.show = function (this: Electron.Notification) {
      this.emit('failed');
    };
  });
  const pane = await desktop.startPractice('scout');
  await desktop.runCommand('New tab');
  await expect(pane.root).toBeHidden();
  await desktop.prompt('scout', 'test');
  await expect(desktop.page.getByText('scout needs you.')).toBeVisible();
});
