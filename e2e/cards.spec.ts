import { expect, test } from './fixture.ts';
import { openStandIn } from './stand-in.ts';

test('neither a new pane nor its card takes the keyboard or resizes the terminal', async ({ desktop }) => {
  await desktop.page.getByRole('button', { name: 'Try the practice agent' }).click();
  const mine = desktop.pane('practice');
  await expect(mine.status).toHaveText('Ready');
  await expect(mine.keyboard).toBeFocused();

  const other = await desktop.startPractice('other');
  const rows = async () => (await desktop.call('GET', '/agents/other/screen')).body.rows;
  await expect(other.screen).toContainText(/scripted/i);
  const before = await rows();
  await desktop.prompt('other', 'test');
  await expect(other.card.getByRole('button', { name: 'Allow', exact: true })).toBeEnabled();

  await expect(mine.keyboard).toBeFocused();
  await desktop.page.keyboard.type('still mine');
  await expect(mine.screen).toContainText('still mine');
  await expect(other.card).toBeVisible();
  expect(await rows()).toBe(before);
});

test('a card ignores a click that lands as it appears, and leaves the keyboard in its terminal', async ({
  desktop,
}) => {
  const pane = await desktop.startPractice('scout');
  await pane.root.click();
  await desktop.page.evaluate(() => {
    new MutationObserver((_changes, observer) => {
      const allow = document.querySelector<HTMLElement>('.decision footer button');
      allow?.click();
      if (allow) observer.disconnect();
    }).observe(document.body, { childList: true, subtree: true });
  });
  await desktop.prompt('scout', 'test');
  await expect(pane.card.getByRole('button', { name: 'Allow', exact: true })).toBeEnabled();
  await expect(pane.keyboard).toBeFocused();
  expect((await desktop.call('GET', '/decisions')).body.decisions).toHaveLength(1);
});

test('a card shows markup as text, and can be answered from the keyboard', async ({ desktop }) => {
  const pane = await desktop.startPractice('scout');
  await desktop.prompt('scout', 'run: echo "<img src=x>"');
  await expect(pane.card).toContainText('echo "<img src=x>"');
  const deny = pane.card.getByRole('button', { name: 'Deny', exact: true });
  await expect(deny).toBeEnabled();
  await desktop.press('review');
  // Past the two tools, the command and the two ways to allow.
  for (let stop = 0; stop < 6; stop++) await desktop.page.keyboard.press('Tab');
  await expect(deny).toBeFocused();
  await desktop.page.keyboard.press('Enter');
  await expect(pane.card).toBeHidden();
  await expect(pane.keyboard).toBeFocused();
});

test('an Enter held down in the palette does not answer the dialog behind it', async ({ desktop }) => {
  const { keyboard } = desktop.page;
  const pane = await desktop.startPractice('scout');
  await desktop.prompt('scout', 'test');
  await expect(pane.card).toBeVisible();
  await desktop.press('palette');
  await keyboard.type('Go to scout');
  await expect(desktop.palette.getByRole('option', { selected: true })).toContainText('Go to scout');
  await keyboard.down('Enter');
  await expect(pane.keyboard).toBeFocused();
  await keyboard.down('Enter');
  await keyboard.up('Enter');
  await keyboard.press('2');
  await expect(pane.screen).toContainText("I haven't run the tests");
});

test('a question can be folded out of the way, and answered with one of its own options', async ({ desktop }) => {
  const pane = await desktop.startPractice('scout');
  const option = pane.card.getByRole('button', { name: 'Return a cached copy' });
  await desktop.prompt('scout', 'ask');
  await pane.card.getByRole('button', { name: 'Fold the request' }).click();
  await expect(option).toBeHidden();
  await expect(pane.keyboard).toBeFocused();
  await pane.card.getByRole('button', { name: 'Show the request' }).click();
  await option.click();
  await expect(pane.screen).toContainText('"Return a cached copy" it is');
});

test('Enter, Space and 1, typed as a card appears, go to the terminal and leave the card unanswered', async ({
  desktop,
}) => {
  const { pane, agent } = await openStandIn(desktop);
  const typed: string[] = [];
  agent.onKey = (key) => void typed.push(key);
  agent.onEnter = async () => typed.push('\r');
  await pane.root.click();
  agent.hook('PermissionRequest', { tool_name: 'Bash', tool_input: { command: 'make clean' } }).catch(() => {});
  await desktop.page.waitForFunction(() => document.querySelector('.decision'));
  for (const key of ['Enter', 'Space', '1']) await desktop.page.keyboard.press(key);
  await expect.poll(() => typed).toEqual(['\r', ' ', '1']);
  await expect(pane.card.getByRole('button', { name: 'Allow', exact: true })).toBeEnabled();
  await expect(pane.keyboard).toBeFocused();
  expect((await desktop.call('GET', '/decisions')).body.decisions).toHaveLength(1);
});

test('a request whose dialog no rule knows still gets a card, which leads to the terminal', async ({ desktop }) => {
  const { pane, agent } = await openStandIn(desktop);
  await agent.hook('PermissionRequest', { agent_id: 'sub', tool_name: 'Bash', tool_input: { command: 'make clean' } });
  agent.draw({ overlay: ['A dialog from next week', '(y) go on   (n) stop'] });
  await expect(pane.card).toContainText('make clean');
  await expect(pane.status).toHaveText('Needs you');
  await expect(pane.card.locator('footer').getByRole('button')).toHaveText(['Answer in the terminal']);
  await pane.card.getByRole('button', { name: 'Answer in the terminal' }).click();
  await expect(pane.keyboard).toBeFocused();
});

test('a plan is shown on its card, and approved there', async ({ desktop }) => {
  const { pane, agent } = await openStandIn(desktop);
  const reply = agent.hook('PermissionRequest', { tool_name: 'ExitPlanMode', tool_input: { plan: 'First, measure.' } });
  await expect(pane.card).toContainText('First, measure.');
  await pane.card.getByRole('button', { name: 'Approve', exact: true }).click();
  expect(await reply).toMatchObject({ hookSpecificOutput: { decision: { behavior: 'allow' } } });
  await expect(pane.keyboard).toBeFocused();
});
