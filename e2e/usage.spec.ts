import { expect, test } from './fixture.ts';
import { openStandIn } from './stand-in.ts';

test('a pane shows its context and cost, and a usage limit with the way to go on at its reset', async ({ desktop }) => {
  const { page } = desktop;
  const { pane, agent } = await openStandIn(desktop);
  const figures = page.getByRole('img', { name: /^Context/ });
  const bar = pane.root.getByRole('region', { name: 'Usage limit' });
  const resetsAt = new Date(Date.now() + 2 * 3600_000).toISOString();
  const measure = (percentUsed: number) => {
    const context = { tokens: 84_000, window: 200_000, percent: 42 };
    const rateLimits = [{ kind: 'five_hour', percentUsed, resetsAt }];
    return agent.hook('Measure', { measure: { context, cost: { usd: 1.234 }, rateLimits } });
  };
  await expect(figures).toHaveCount(0);
  await measure(37);
  await expect(figures).toHaveText('42%$1.23');
  await expect(figures).toHaveAccessibleName(/42% full \(84K of 200K tokens\).*37% of the 5-hour limit used, resets/);
  await measure(91);
  await expect(figures).toContainText('91% of 5-hour limit');

  for (const prompt of ['Paint the door', 'Oil the hinge']) {
    await desktop.call('POST', '/agents/stand-in/requests', { kind: 'submit_prompt', payload: { prompt } });
  }
  await expect.poll(() => agent.working).toBe(true);
  await measure(100);
  await agent.hook('StopFailure', { error: 'rate_limit' });
  agent.draw({ working: false });
  await expect(pane.status).toHaveText('Usage limit');
  await expect(bar.getByRole('status')).toHaveText(/^It resets (at|on) .*\d:\d\d/);
  await expect(pane.root).toHaveAttribute('data-needs-you', 'true');

  const row = page.locator('.pane-row', { hasText: 'stand-in' });
  await expect(row).toContainText(/Usage limit.*It resets (at|on) .*\d:\d\d/);

  await bar.getByRole('button', { name: 'Go on then' }).click();
  await expect(row).toContainText(/Usage limit.*The queue resumes (at|on) /);
  await expect(bar.getByRole('status')).toHaveText(/^The queue resumes (at|on) /);
  await expect(pane.root).toHaveAttribute('data-needs-you', 'false');
  await desktop.runCommand('Cancel going on at a set time');
  await expect(pane.root).toHaveAttribute('data-needs-you', 'true');
  await desktop.runCommand('Go on when the usage limit resets');
  await bar.getByRole('button', { name: '2 queued' }).click();
  await expect(pane.root.getByRole('list', { name: 'Queued requests' })).toContainText('Continue with it');

  await desktop.call('PUT', '/agents/stand-in/timed-resume', { at: new Date().toISOString() });
  await expect(pane.status).toHaveText('Working');
  await expect(bar).toBeHidden();
});

test('the inbox and the overview show a usage limit as one, with the figures and the way to go on', async ({
  desktop,
}) => {
  const { page } = desktop;
  const inbox = page.getByRole('dialog', { name: 'Inbox' });
  const overview = page.getByRole('dialog', { name: 'Overview' });
  const bar = overview.getByRole('region', { name: 'Usage limit' });
  await page.setViewportSize({ width: 1280, height: 720 });
  const { pane, agent } = await openStandIn(desktop);
  await page.evaluate(() => window.dispatchEvent(new Event('blur')));
  await agent.takePrompt();
  const rateLimits = [{ kind: 'five_hour', percentUsed: 100, resetsAt: new Date(Date.now() + 3600_000).toISOString() }];
  await agent.hook('Measure', { measure: { context: { percent: 42 }, cost: { usd: 1.234 }, rateLimits } });
  await agent.hook('StopFailure', { error: 'rate_limit' });
  agent.draw({ working: false });
  await expect(pane.status).toHaveText('Usage limit');

  await page.getByRole('button', { name: 'Inbox 1 new' }).click();
  await expect(inbox.getByRole('option')).toHaveText(/Usage limit.*It resets (at|on) .*\d:\d\d/);
  await page.keyboard.press('Escape');

  await desktop.runCommand('Show the overview');
  await expect(overview.getByRole('option')).toHaveText(/Usage limit.*It resets (at|on) .*\d:\d\d/);
  await expect(overview).not.toContainText('failed');
  await expect(overview.getByRole('img', { name: /^Context/ })).toHaveText('42%$1.23');
  await bar.getByRole('button', { name: 'Go on then' }).press('Enter');
  await expect(bar.getByRole('status')).toHaveText(/^The queue resumes (at|on) /);
  // That button has gone, and the keyboard is still in the overview.
  expect(await overview.locator(':focus').count()).toBe(1);
  await bar.getByRole('button', { name: '1 queued' }).click();
  await expect(overview).toBeHidden();
  await expect(pane.root.getByRole('list', { name: 'Queued requests' })).toContainText('Continue with it');
});
