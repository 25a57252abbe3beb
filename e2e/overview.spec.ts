import { expect, test } from './fixture.ts';
import { openStandIn } from './stand-in.ts';

const chord = (letter: string) => `${process.platform === 'darwin' ? 'Meta+' : ''}Alt+${letter}`;
const REPLY = '## Result\n\n**3 tests fail**; should I fix them or revert?\n\n![x](a.png) <img src="b.png">';

test('turns that end on screen are marked until seen, and are answered from the overview', async ({ desktop }) => {
  test.slow();
  const { page } = desktop;
  const { keyboard } = page;
  const inbox = page.getByRole('dialog', { name: 'Inbox' });
  const overview = page.getByRole('dialog', { name: 'Overview' });
  const order = overview.getByRole('option').locator('strong');
  const box = (name: string) => overview.getByRole('textbox', { name: `Reply to ${name}` });
  await page.setViewportSize({ width: 1280, height: 720 });
  const quiet = await desktop.startPractice('quiet');
  const broken = await desktop.startPractice('broken');
  const { pane, agent } = await openStandIn(desktop, { cwd: desktop.folder });

  await test.step('a pane on screen in a window with the focus does not say Ready', async () => {
    await quiet.root.click();
    await Promise.all([desktop.prompt('broken', 'fail'), desktop.prompt('quiet', 'hello'), agent.takePrompt()]);
    await agent.hook('Stop', { last_assistant_message: REPLY });
    agent.draw({ working: false });
    await expect(pane.status).toHaveText('New reply');
    await expect(broken.status).toHaveText('Turn failed');
    await expect(quiet.screen).toContainText('Exponential');
    await expect(quiet.status).toHaveText('Ready');
    await expect(page.getByRole('button', { name: 'Inbox 2 new' })).toBeVisible();
  });

  await test.step('the inbox lists them, and reading one marks only that one', async () => {
    await desktop.press('inbox');
    await expect(inbox.getByRole('option')).toHaveText([/broken.*Turn failed/, /stand-in.*3 tests fail/]);
    await expect(inbox.getByRole('heading', { name: 'Inbox 1 new' })).toBeVisible();
    await expect(inbox.getByRole('option')).toHaveCount(2);
    await keyboard.press('Escape');
    await expect(pane.status).toHaveText('New reply');
  });

  await test.step('the overview draws a reply as Markdown that loads nothing', async () => {
    await desktop.runCommand('Show the overview');
    await expect(order).toHaveText(['broken', 'stand-in', 'quiet']);
    await keyboard.press('ArrowDown');
    await expect(overview.getByRole('heading', { name: 'Result' })).toBeVisible();
    await expect(overview.locator('.detail')).toContainText('<img src="b.png">');
    await expect(overview.locator('img, a')).toHaveCount(0);
    await expect(pane.status).toHaveText('Ready');
  });

  await test.step('typing goes on while the order changes and a card comes, and a refusal keeps the text', async () => {
    await keyboard.type('Fix ');
    await desktop.prompt('quiet', 'test');
    await expect(order).toHaveText(['quiet', 'broken', 'stand-in']);
    await keyboard.type('them, ');
    agent.hook('PermissionRequest', { tool_name: 'Bash', tool_input: { command: 'make' } }).catch(() => {});
    const card = overview.getByRole('region', { name: 'Request from stand-in' });
    await expect(card).toHaveAttribute('data-armed', 'true');
    await expect(order).toHaveText(['quiet', 'stand-in', 'broken']);
    await keyboard.type('all 1');
    await keyboard.press('ControlOrMeta+Enter');
    await expect(overview.getByRole('alert')).toContainText(/Not sent.*(decision|permission|dialog)/i);
    await expect(box('stand-in')).toHaveValue('Fix them, all 1');
    expect((await desktop.call('GET', '/decisions')).body.decisions).toHaveLength(2);
    await card.getByRole('button', { name: 'Deny', exact: true }).click();
    await expect(card).toBeHidden();
    await expect(box('stand-in')).toBeFocused();
    await agent.finish();
  });

  await test.step('a card is answered there, and keeps its words while another agent is read', async () => {
    const card = overview.getByRole('region', { name: 'Request from quiet' });
    await keyboard.press('Alt+ArrowUp');
    await expect(card).toBeFocused();
    await keyboard.press(chord('w'));
    await keyboard.type('Not now');
    await keyboard.press('Alt+ArrowDown');
    await expect(box('stand-in')).toBeFocused();
    await keyboard.press('Alt+ArrowUp');
    await expect(card).toHaveAttribute('data-armed', 'true');
    await keyboard.press(chord('n'));
    await expect(quiet.screen).toContainText('You said: Not now');
  });

  await test.step('the text outlasts a reload, and is sent once', async () => {
    await page.reload();
    await page.getByRole('button', { name: 'Overview' }).click();
    await overview.getByRole('option', { name: /^stand-in/ }).click();
    await expect(box('stand-in')).toHaveValue('Fix them, all 1');
    await keyboard.press('ControlOrMeta+Enter');
    await keyboard.press('ControlOrMeta+Enter');
    await expect(box('stand-in')).toHaveValue('');
    await expect.poll(() => agent.taken.filter(Boolean)).toEqual(['Fix them, all 1']);
  });

  await test.step('a reply to a pane that closes goes to the earlier prompts', async () => {
    await overview.getByRole('option', { name: /^broken/ }).click();
    await keyboard.type('Try again');
    await desktop.call('DELETE', '/agents/broken');
    await expect(overview).toContainText('That agent has gone');
    await desktop.press('prompt');
    await keyboard.press('ArrowUp');
    await expect(desktop.palette.getByRole('textbox', { name: 'Prompt' })).toHaveValue('Try again');
    await keyboard.press('Escape');
  });

  await test.step('a window that the user has left marks even the pane with the keyboard, until a key there', async () => {
    await pane.root.click();
    await page.evaluate(() => window.dispatchEvent(new Event('blur')));
    await desktop.askAsPage('call', 'unread.list');
    await agent.finish();
    await expect(pane.status).toHaveText('New reply');
    await keyboard.press('ArrowLeft');
    await expect(pane.status).toHaveText('Ready');
  });
});
