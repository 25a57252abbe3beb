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
  await page.screenshot({ path: '/tmp/usage-0.png' });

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
  await page.screenshot({ path: '/tmp/usage-1.png' });

  await bar.getByRole('button', { name: 'Go on then' }).click();
  await expect(bar.getByRole('status')).toHaveText(/^The queue goes on (at|on) /);
  await expect(pane.root).toHaveAttribute('data-needs-you', 'false');
  await desktop.runCommand('Cancel going on at a set time');
  await expect(pane.root).toHaveAttribute('data-needs-you', 'true');
  await desktop.runCommand('Go on when the usage limit resets');
  await bar.getByRole('button', { name: '2 queued' }).click();
  await expect(pane.root.getByRole('list', { name: 'Queued requests' })).toContainText('Continue with it');
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.screenshot({ path: '/tmp/usage-2.png' });

  await desktop.call('PUT', '/agents/stand-in/timed-resume', { at: new Date().toISOString() });
  await expect(pane.status).toHaveText('Working');
  await expect(bar).toBeHidden();
});
