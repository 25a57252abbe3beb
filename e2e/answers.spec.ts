import type { Desktop } from './desktop.ts';
import { expect, test } from './fixture.ts';
import { openStandIn } from './stand-in.ts';

const pending = async (desktop: Desktop) => (await desktop.call('GET', '/decisions')).body.decisions;
const chord = (letter: string) => `${process.platform === 'darwin' ? 'Meta+' : ''}Alt+${letter}`;
const ALLOW = { name: 'Allow', exact: true };
const DENY = { name: 'Deny', exact: true };

test('a card gives the reason, the warning and what each option grants, and a denial takes a message', async ({
  desktop,
}) => {
  const { keyboard } = desktop.page;
  const { card, screen, ...pane } = await desktop.startPractice('scout');
  await desktop.prompt('scout', 'curl');
  await expect(card).toContainText('See whether it sends Retry-After');
  await expect(card.locator('.warning')).toContainText(/network|api\.example\.com/);
  await expect(card.getByRole('button', ALLOW)).toHaveAccessibleDescription('This request only');
  await expect(card.getByRole('button', { name: /session/ })).toHaveAccessibleDescription(/\w/);
  await expect(card.getByRole('button', DENY)).toBeEnabled();
  await desktop.press('review');
  await expect(pane.root.locator('.cards')).toBeFocused();
  await keyboard.press(chord('w'));
  await keyboard.type('Use 1 mock');
  await keyboard.press('Enter');
  await expect(screen).toContainText('You said: Use 1 mock');
  await expect(pane.keyboard).toBeFocused();
});

test('a permission takes two keystrokes from another workspace, but none that is early, held or plain', async ({
  desktop,
}) => {
  const { page } = desktop;
  const pane = await desktop.startPractice('scout');
  await desktop.prompt('scout', 'test');
  await expect(pane.card.getByRole('button', ALLOW)).toBeEnabled();
  await desktop.runCommand('New workspace');
  await expect(desktop.pane('shell').keyboard).toBeFocused();
  // The chord for Deny lands at the very moment that the card takes the keyboard.
  await page.evaluate((metaKey) => {
    const init = { key: 'n', code: 'KeyN', altKey: true, metaKey, bubbles: true };
    const press = ({ target }: Event) => target?.dispatchEvent(new KeyboardEvent('keydown', init));
    document
      .querySelector('.cards')
      ?.addEventListener('focus', (event) => queueMicrotask(() => press(event)), { once: true });
  }, process.platform === 'darwin');
  await desktop.press('review');
  await expect(pane.root.locator('.cards')).toBeFocused();
  await expect(pane.card.getByRole('button', ALLOW)).toBeEnabled();
  for (const key of ['n', 'y', 'Enter', 'Space', '2', 'Enter']) await page.keyboard.press(key);
  await page.keyboard.down('n');
  await page.keyboard.press(chord('n'));
  expect(await pending(desktop)).toHaveLength(1);
  await page.keyboard.press(chord('y'));
  await expect(pane.screen).toContainText('42 passed');
});

test("a card's key that is pressed in its terminal goes to the card, and answers nothing yet", async ({ desktop }) => {
  const { page } = desktop;
  const pane = await desktop.startPractice('scout');
  await desktop.prompt('scout', 'test');
  await expect(pane.card.getByRole('button', ALLOW)).toBeEnabled();
  await pane.keyboard.focus();
  await page.keyboard.press(chord('n'));
  await expect(pane.root.locator('.cards')).toBeFocused();
  await expect(pane.card.getByRole('button', ALLOW)).toBeEnabled();
  await page.keyboard.press(chord('y'));
  await expect(pane.screen).toContainText('42 passed');
});

test('the inbox takes one keystroke for each permission, and a held one answers only the first', async ({
  desktop,
}) => {
  const { keyboard } = desktop.page;
  const inbox = desktop.page.getByRole('dialog', { name: 'Inbox' });
  for (const name of ['one', 'two', 'three']) {
    const { card } = await desktop.startPractice(name);
    await desktop.prompt(name, `run: echo ${name}`);
    await expect(card).toBeVisible();
  }
  const reach = async (name: string) => {
    await expect(inbox.locator('pre')).toHaveText(`echo ${name}`);
    await expect(inbox.getByRole('button', ALLOW)).toBeEnabled();
  };
  await desktop.press('inbox');
  await reach('one');
  const held = chord('y').split('+');
  for (const key of held) await keyboard.down(key);
  await reach('two');
  await keyboard.down('y');
  for (const key of held) await keyboard.up(key);
  await keyboard.press(chord('n'));
  await reach('three');
  await keyboard.press(chord('s'));
  await expect(inbox).toContainText('Nothing waits');
  await expect(desktop.pane('one').screen).toContainText('Allowed (practice');
  await expect(desktop.pane('two').screen).toContainText("I won't run it");
  await expect(desktop.pane('three').screen).toContainText('Allowed (practice');
});

test('a form is filled in from the keyboard, keeps its answers while folded, and is sent only when whole', async ({
  desktop,
}) => {
  const { keyboard } = desktop.page;
  const { card, screen, root } = await desktop.startPractice('scout');
  const send = card.getByRole('button', { name: 'Send answers' });
  await desktop.prompt('scout', 'form');
  await expect(card).toContainText('0 of 3 answered');
  await desktop.press('review');
  await expect(root.locator('.cards')).toBeFocused();
  await expect(card).toHaveAttribute('data-armed', 'true');
  for (const key of ['2', '1', '3', 'ControlOrMeta+Enter']) await keyboard.press(key);
  await expect(card).toContainText('2 of 3 answered');
  await expect(send).toBeDisabled();
  await keyboard.press(chord('w'));
  await keyboard.type('tries 2');
  await keyboard.press('Escape');
  await expect(send).toBeHidden();
  await expect(card.locator('.gist')).toContainText('?');
  await card.getByRole('button', { name: 'Show the request' }).click();
  await send.click();
  for (const row of ['Delay: Add a second', 'Failures: Timeouts, Server errors', 'Name: tries 2']) {
    await expect(screen).toContainText(row);
  }
});

test('the inbox lists a form by its questions, and names its folder as the sidebar does', async ({ desktop }) => {
  const inbox = desktop.page.getByRole('dialog', { name: 'Inbox' });
  const { card } = await desktop.startPractice('scout');
  await desktop.prompt('scout', 'form');
  const firstQuestion = await card.locator('.asked strong').first().innerText();
  await desktop.press('inbox');
  await expect(inbox.getByRole('option')).toContainText(firstQuestion);
  await expect(inbox.getByRole('region', { name: 'Request from scout' })).toContainText('· ~/storefront');
});

test('a plan is drawn as Markdown, and sent back with feedback', async ({ desktop }) => {
  const { card, screen } = await desktop.startPractice('scout');
  await desktop.prompt('scout', 'plan');
  await expect(card.getByRole('heading', { name: 'Back off between retries' })).toBeVisible();
  await expect(card.getByRole('listitem')).toHaveCount(3);
  await expect(card.locator('.hljs-keyword')).toHaveText('const');
  await expect(card).toHaveAttribute('data-armed', 'true');
  await card.getByLabel('Say what to change').fill('No jitter');
  await desktop.page.keyboard.press('Enter');
  await expect(screen).toContainText('You said: No jitter');
});

test('a plan loads nothing, and hides nothing', async ({ desktop }) => {
  const { pane, agent } = await openStandIn(desktop);
  const written = ['<img src="a.png">', '![alt](b.png)', '<!-- then push -->', '[note]: c.png "and delete"'];
  const plan = [...written, '[the docs](https://example.com/d) a\u202eb'].join('\n\n');
  agent.hook('PermissionRequest', { tool_name: 'ExitPlanMode', tool_input: { plan } }).catch(() => {});
  agent.draw({ overlay: ['Ready to code?'] });
  await expect(pane.card).toContainText('the docs (https://example.com/d) aU+202Eb');
  for (const text of written) await expect(pane.card).toContainText(text);
  await expect(pane.card.locator('img, a')).toHaveCount(0);
});

test('a refused answer says why, and keeps its message', async ({ desktop }) => {
  const { card } = await desktop.startPractice('scout');
  await desktop.prompt('scout', 'test');
  const field = card.getByLabel('Say why');
  await field.fill('x'.repeat(10_001));
  await card.getByRole('button', DENY).click();
  await expect(card.getByRole('alert')).toContainText('over the limit');
  await expect(field).toHaveValue('x'.repeat(10_001));
});

test('an edit has line numbers and syntax colours', async ({ desktop }) => {
  const { card } = await desktop.startPractice('scout');
  await desktop.prompt('scout', 'edit');
  await expect(card.locator('.diff-line').first()).toHaveAttribute('data-number', '11');
  await expect(card.locator('[data-change="+"] .hljs-keyword').first()).toHaveText('const');
});

test('in a small pane the card is a bar, which opens on demand and takes no answer until then', async ({ desktop }) => {
  const { page } = desktop;
  await page.setViewportSize({ width: 1280, height: 720 });
  const pane = await desktop.startPractice('one');
  await pane.root.click();
  for (const name of ['two', 'three', 'four']) await desktop.startPractice(name);
  await desktop.prompt('two', 'test');
  await expect(desktop.pane('two').card).toBeVisible();
  await desktop.prompt('one', 'curl');
  await expect(pane.card).toContainText('curl -I');
  await expect(pane.card.getByRole('img', { name: 'Has a warning' })).toBeVisible();
  await expect(pane.card.getByRole('button')).toHaveText(['Show']);
  expect((await pane.root.locator('.cards').boundingBox())?.height).toBeLessThan(40);
  await expect(pane.card.locator('.way-in')).toBeInViewport({ ratio: 1 });
  // The card over the terminal that has the keyboard comes before any other.
  await expect(pane.keyboard).toBeFocused();
  await desktop.press('review');
  await expect(pane.card.getByRole('button', ALLOW)).toBeEnabled();
  for (const button of [ALLOW, DENY]) await expect(pane.card.getByRole('button', button)).toBeInViewport({ ratio: 1 });
  await page.keyboard.press(chord('y'));
  await expect(pane.screen).toContainText('how long to wait');

  await expect.poll(() => desktop.isSettled('one')).toBe(true);
  const rows = async () => (await desktop.call('GET', '/agents/one/screen')).body.rows;
  const rowsBefore = await rows();
  await page.setViewportSize({ width: 1280, height: 600 });
  await expect.poll(rows).toBeLessThan(rowsBefore);
  await desktop.prompt('one', 'edit');
  await pane.card.getByRole('button', { name: 'Show the request' }).click();
  await expect(pane.card.locator('.diff-line').first()).not.toBeInViewport({ ratio: 0.5 });
  await expect(pane.card.locator('[data-change="+"]').last()).toBeInViewport({ ratio: 0.9 });
});

test('a card stays folded once the user turns to the terminal, until they open it or the turn ends', async ({
  desktop,
}) => {
  const { pane, agent } = await openStandIn(desktop);
  const allow = pane.card.getByRole('button', ALLOW);
  const opener = pane.card.getByRole('button', { name: 'Show the request' });
  const ask = (command: string) => {
    agent.hook('PermissionRequest', { tool_name: 'Bash', tool_input: { command } }).catch(() => {});
    return expect(pane.card).toContainText(command);
  };
  const deny = async () => {
    await desktop.call('POST', `/decisions/${(await pending(desktop))[0].id}/answer`, { option_id: 'deny' });
    await expect(pane.card).toBeHidden();
  };
  await pane.root.click();
  await agent.takePrompt();
  await ask('make one');
  await expect(allow).toBeEnabled();
  await desktop.page.keyboard.press('ArrowDown');
  await opener.click();
  await expect(allow).toBeEnabled();
  await pane.root.click({ position: { x: 40, y: 20 } });
  await expect(opener).toBeVisible();
  await desktop.runCommand('New tab');
  await pane.title.click();
  await expect(opener).toBeVisible();

  await deny();
  await ask('make two');
  await expect(opener).toBeVisible();
  await deny();
  await agent.finish();
  await expect(pane.status).toHaveText('Ready');
  await agent.takePrompt();
  await ask('make three');
  await expect(allow).toBeEnabled();
});

test('a card in view raises no notification, and a form out of sight raises one', async ({ desktop, dunst }) => {
  test.skip(!dunst, 'dunst runs on Linux');
  if (!dunst) return;
  const pane = await desktop.startPractice('scout');
  await desktop.prompt('scout', 'test');
  await pane.card.getByRole('button', DENY).click();
  await expect(pane.screen).toContainText("I haven't run the tests");
  await expect.poll(() => desktop.isSettled('scout')).toBe(true);
  await desktop.runCommand('New tab');
  await expect(pane.root).toBeHidden();
  await desktop.prompt('scout', 'form');
  expect((await dunst.take()).body).toContain('Set up retries');
  await desktop.call('POST', '/agents/scout/input', { data: '1' });
  await expect
    .poll(async () => JSON.stringify((await desktop.call('GET', '/agents/scout/screen')).body))
    .toContain('[ ] Timeouts');
  for (const data of ['1', '\r', '1']) await desktop.call('POST', '/agents/scout/input', { data });
  await expect.poll(() => desktop.isSettled('scout')).toBe(true);
  expect((await dunst.take()).title).toBe('scout finished');
});
