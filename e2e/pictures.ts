/** `npm run pictures`: redraws docs/images from the real app. Other views go to test-results, for a look. */
import { join, resolve } from 'node:path';
import { makeRepository } from '../test/support/repository.ts';
import { fanOut } from './attempts.ts';
import { expect, test } from './fixture.ts';

/** The views that the docs show, and their names there. The README's is from test/agents/pictures.ts. */
const KEPT: Record<string, string> = { 'day-1280-light': 'workspaces', 'start-dark': 'start' };

const PROJECTS = [
  { folder: 'storefront', branch: 'fix/retry-backoff', agents: ['api', 'tests', 'audit'] },
  { folder: 'code/billing', branch: 'main', agents: ['invoices', 'migrate'] },
  { folder: 'code/handbook', branch: 'release-notes', agents: ['writer', 'links'] },
  { folder: 'code/infra', branch: 'main', agents: ['deploy'] },
];

const LONG_COMMAND =
  'kubectl --context staging --namespace storefront rollout restart deployment/checkout-api && ' +
  'kubectl --context staging --namespace storefront rollout status deployment/checkout-api --timeout=180s';

test('a busy day', async ({ desktop }, info) => {
  test.slow();
  const { page } = desktop;
  const look = async (view: string) => {
    await page.mouse.move(0, 0);
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme });
      const name = `${view}-${colorScheme}`;
      const path = KEPT[name]
        ? resolve(import.meta.dirname, `../docs/images/${KEPT[name]}.png`)
        : info.outputPath(`${name}.png`);
      // A terminal redraws at the frame after a change of theme.
      await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
      await page.screenshot({ path, animations: 'disabled' });
    }
  };
  const resize = async (width: number, height: number) => {
    await page.setViewportSize({ width, height });
    await expect.poll(() => page.evaluate(() => innerWidth)).toBe(width);
  };
  const row = (name: string) => page.locator('.agent-row', { has: page.getByText(name, { exact: true }) });
  const settled = async (name: string) => {
    await expect
      .poll(async () => (await desktop.call('GET', `/agents/${name}/state`)).body.stability.stable)
      .toBe(true);
  };
  const queue = (name: string, prompt: string) =>
    desktop.call('POST', `/agents/${name}/requests`, { kind: 'submit_prompt', payload: { prompt } });

  await resize(1280, 720);
  await expect(page.getByRole('button', { name: /Shell/ })).toBeVisible();
  await look('welcome');

  await resize(1440, 900);
  for (const { folder, branch, agents } of PROJECTS) {
    const cwd = makeRepository(join(desktop.folder, '..', folder), branch);
    for (const name of agents) await desktop.call('POST', '/agents', { name, profile: 'practice', cwd });
  }
  const [api, tests, deploy] = [desktop.pane('api'), desktop.pane('tests'), desktop.pane('deploy')];
  await queue('invoices', 'Why do the retries arrive together?');
  await queue('migrate', 'Start the migration, and fail if you must');
  await queue('deploy', `run: ${LONG_COMMAND}`);
  await queue('tests', 'Run the tests before we release');
  await queue('api', 'Edit the retry loop so that it backs off');
  await tests.card.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect(tests.status).toHaveText(/Ready|New reply/);
  await desktop.prompt('tests', 'race');
  await queue('api', 'Then update the changelog');
  for (const name of ['audit', 'writer']) {
    for (const place of ['src', 'lib', 'scripts']) await queue(name, `Find every caller in ${place}, however slow`);
    await expect(row(name)).toContainText('Working');
  }
  await row('api').click();
  for (const { card } of [api, tests])
    await expect(card.getByRole('button', { name: 'Allow', exact: true })).toBeEnabled();
  await look('day');
  for (const [width, height] of [
    [1920, 1080],
    [1280, 720],
  ] as const) {
    await resize(width, height);
    await settled('api');
    await look(`day-${width}`);
  }

  await desktop.runCommand('Start an agent');
  await desktop.palette.getByRole('radio', { name: 'A new worktree' }).check();
  await desktop.palette.getByLabel('Branch').fill('feature/gift-cards');
  await desktop.palette.getByLabel('First prompt').fill('Add gift cards to the checkout.\nStart with the tests.');
  await look('start');
  await page.keyboard.press('Escape');
  for (const [view, command] of Object.entries({
    inspector: 'Inspect this pane',
    inbox: 'Open the inbox',
    prompt: 'Send a prompt',
    close: 'Close this pane',
  })) {
    await desktop.runCommand(command);
    await look(view);
    await page.keyboard.press('Escape');
  }
  await page.getByRole('button', { name: 'Commands' }).click();
  await look('commands');
  await page.keyboard.press('Escape');

  await row('deploy').click();
  await desktop.runCommand('Split right');
  await expect(desktop.pane('shell').keyboard).toBeFocused();
  await page.keyboard.type('git log --oneline; exit 2\n');
  await expect(desktop.pane('shell').status).toHaveText('Exited with 2');
  await resize(860, 600);
  await settled('deploy');
  await expect(deploy.card.getByRole('button', { name: 'Show the request' })).toBeVisible();
  await look('narrow');

  for (const name of ['shell-2', 'shell-3', 'shell-4']) {
    await desktop.runCommand('New tab');
    await expect(desktop.pane(name).keyboard).toBeFocused();
  }
  await page.locator('.dock:not([inert]) .dv-tabs-overflow-dropdown-default').click();
  await look('tabs');
});

test('a comparison and a review', async ({ desktop }) => {
  const { page } = desktop;
  const look = async (name: string, colorScheme: 'light' | 'dark') => {
    await page.emulateMedia({ colorScheme });
    await page.mouse.move(0, 0);
    await page.screenshot({ path: resolve(import.meta.dirname, `../docs/images/${name}.png`), animations: 'disabled' });
  };
  await page.setViewportSize({ width: 1280, height: 720 });
  await fanOut(desktop);
  await page.getByRole('button', { name: 'Approve, and check them all' }).click();
  await expect(page.getByRole('dialog')).toContainText(/Check passed.*delayOf.*Check failed.*1000 \* attempt/s);
  await look('compare', 'dark');
  await page.getByRole('button', { name: 'Review', exact: true }).first().click();
  await page.getByRole('button', { name: 'Comment on line 6' }).first().click();
  await page.keyboard.type('Add some jitter, so that the callers do not all come back together.');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Comments' })).toBeVisible();
  await look('review', 'light');
});
