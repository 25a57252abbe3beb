import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import type { CommandId } from '../src/shared/commands.ts';
import { git, makeRepository } from '../test/support/repository.ts';
import { Desktop } from './desktop.ts';
import { expect, test } from './fixture.ts';

/** Presses a command's keys, and waits for that pane to have the keyboard. */
async function go(desktop: Desktop, command: CommandId, name: string) {
  await desktop.press(command);
  await expect(desktop.pane(name).keyboard).toBeFocused();
}

async function open(desktop: Desktop, name: string, folder: string) {
  const cwd = join(desktop.folder, '..', folder);
  mkdirSync(cwd, { recursive: true });
  const command = ['sh', '-c', `echo "this is ${name}."; cat`];
  expect((await desktop.call('POST', '/agents', { name, command, cwd })).status).toBe(201);
}

/** On Electron's Node, since the one that runs Playwright may be too old for SQLite. */
function runSql({ dataDir }: Desktop, sql: string) {
  const script = `new (require('node:sqlite').DatabaseSync)('interlock.db').exec(process.argv[1])`;
  const env = { ELECTRON_RUN_AS_NODE: '1', NODE_NO_WARNINGS: '1' };
  execFileSync(process.env.ELECTRON_PATH ?? '', ['-e', script, sql], { cwd: dataDir, env });
}

const row = ({ page }: Desktop, name: string) => page.getByRole('listitem', { name, exact: true });
const names = ({ page }: Desktop) => page.locator('.workspace-head strong');
const boxOf = async (locator: Locator) => (await locator.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };

test('splits and tabs open in the current folder, and are walked, zoomed, renamed and dragged', async ({ desktop }) => {
  const { page } = desktop;
  const terminals = page.locator('.xterm');
  makeRepository(desktop.folder);
  await go(desktop, 'new_workspace', 'shell');
  await page.keyboard.type('cd src\n');
  await expect(row(desktop, 'src')).toContainText('~/storefront/src');
  await go(desktop, 'split_right', 'shell-2');
  await go(desktop, 'split_down', 'shell-3');
  await go(desktop, 'new_tab', 'shell-4');
  expect((await desktop.call('GET', '/agents')).body.agents[3].cwd).toMatch(/storefront\/src$/);
  await expect(terminals).toHaveCount(3);

  await go(desktop, 'previous_tab', 'shell-3');
  await go(desktop, 'focus_up', 'shell-2');
  await go(desktop, 'focus_left', 'shell');
  await go(desktop, 'zoom', 'shell');
  await expect(terminals).toHaveCount(1);
  await go(desktop, 'zoom', 'shell');
  await expect(terminals).toHaveCount(3);

  await desktop.press('rename');
  await expect(page.getByRole('textbox', { name: 'Pane name' })).toBeFocused();
  await page.keyboard.type('dev server\n');
  const server = desktop.pane('dev server');
  await expect(server.keyboard).toBeFocused();

  const { x, y, width } = await boxOf(server.root);
  await page.mouse.move(x + width, y + 100);
  await page.mouse.down();
  await page.mouse.move(x + width - 150, y + 100, { steps: 3 });
  await page.mouse.up();
  await expect.poll(async () => (await boxOf(server.root)).width).toBeLessThan(width - 100);
  await desktop.pane('shell-2').title.dragTo(server.root, { steps: 5 });
  await expect(terminals).toHaveCount(2);
  await expect(desktop.pane('shell-2').keyboard).toBeFocused();

  await page.keyboard.type('exit\n');
  await expect(desktop.pane('shell-2').title).toHaveCount(0);
  await expect(server.keyboard).toBeFocused();
});

test('a script’s panes go to their folders’ workspaces, which the sidebar shows and arranges', async ({ desktop }) => {
  const { page } = desktop;
  makeRepository(desktop.folder);
  await go(desktop, 'new_workspace', 'shell');
  await open(desktop, 'docs', 'site');
  await open(desktop, 'logs', 'storefront');
  await expect(names(desktop)).toHaveText(['storefront', 'site']);
  await expect(desktop.pane('logs').screen).toContainText('this is logs.');
  await expect(desktop.pane('docs').root).toHaveCount(0);
  await expect(desktop.pane('shell').keyboard).toBeFocused();

  await expect(row(desktop, 'storefront').locator('.branch')).toHaveText('main');
  git(desktop.folder, 'switch', '-c', 'fix/retry');
  await expect(row(desktop, 'storefront').locator('.branch')).toHaveText('fix/retry');

  const unread = row(desktop, 'site').getByRole('img', { name: 'Unread' });
  await desktop.call('POST', '/agents/docs/input', { data: '\x1b]9;Built\x07\n' });
  await expect(unread).toBeVisible();
  await go(desktop, 'workspace_2', 'docs');
  await expect(unread).toHaveCount(0);
  await expect(page.locator('.xterm')).toHaveCount(1);
  await names(desktop).last().dblclick();
  await expect(page.getByRole('textbox', { name: 'Workspace name' })).toBeFocused();
  await page.keyboard.type('Handbook\n');
  await names(desktop).last().dragTo(names(desktop).first());
  await expect(names(desktop)).toHaveText(['Handbook', 'storefront']);
  await row(desktop, 'storefront').getByRole('button', { name: /^logs/ }).dragTo(names(desktop).first());
  await expect(desktop.pane('logs').screen).toContainText('this is logs.');

  await desktop.runCommand('Close this workspace');
  await expect(page.getByRole('alertdialog')).toContainText('docs is running a program.');
  await page.getByRole('alertdialog').getByRole('button', { name: 'Close workspace' }).click();
  await expect(names(desktop)).toHaveText(['storefront']);
  await expect(desktop.pane('shell').keyboard).toBeFocused();
  await desktop.press('sidebar');
  await expect(page.getByRole('navigation', { name: 'Sidebar' })).toHaveCount(0);
});

test('one form starts an agent in a worktree with a prompt, and closing it asks first', async ({ desktop }) => {
  const { page, palette } = desktop;
  makeRepository(desktop.folder);
  await desktop.press('start');
  await palette.getByRole('radio', { name: /Practice/ }).check();
  await palette.getByLabel('Name').fill('fixer');
  await palette.getByRole('radio', { name: 'A new worktree' }).check();
  await palette.getByLabel('Branch').fill('main');
  await palette.getByLabel('First prompt').fill('Run the tests');
  await page.keyboard.press('Enter');
  await expect(palette.getByRole('alert')).toContainText('The branch "main" already exists.');
  await palette.getByLabel('Branch').fill('fix/retry');
  await page.keyboard.press('Enter');

  const fixer = desktop.pane('fixer');
  await expect(fixer.card).toContainText('npm test');
  await desktop.call('POST', '/agents/fixer/requests', { kind: 'submit_prompt', payload: { prompt: 'Then tidy up' } });
  const workspace = row(desktop, 'fix-retry');
  await expect(workspace.locator('.branch')).toHaveText('fix/retry');
  await expect(workspace.getByRole('button', { name: /fixer 1 queued Needs you/ })).toBeVisible();

  await desktop.press('close');
  await expect(page.getByRole('alertdialog')).toContainText(
    'fixer is waiting for your decision.fixer has 1 queued prompt.',
  );
  await page.keyboard.press('Enter');
  await expect(fixer.keyboard).toBeFocused();
  await desktop.press('close');
  await page.getByRole('button', { name: 'Close pane' }).click();
  await expect(page.getByRole('region', { name: 'Welcome' })).toBeVisible();
});

test('an agent that was killed says so, and restarts in its place', async ({ desktop }) => {
  const scout = await desktop.startPractice('scout');
  process.kill((await desktop.call('GET', '/agents')).body.agents[0].pid, 'SIGKILL');
  await expect(scout.root).toContainText('scout exited with code 137.');
  await scout.root.getByRole('button', { name: 'Restart' }).click();
  await expect(scout.status).toHaveText('Ready');
  await expect(scout.keyboard).toBeFocused();
  await desktop.page.keyboard.type('still here');
  await expect(scout.screen).toContainText('still here');
});

test('the next start restores the layout, and a damaged one loses no pane', async ({ desktop }) => {
  await go(desktop, 'new_workspace', 'shell');
  await go(desktop, 'new_workspace', 'shell-2');
  await go(desktop, 'split_down', 'shell-3');
  await go(desktop, 'new_tab', 'shell-4');
  const box = await boxOf(desktop.pane('shell-4').root);
  await desktop.app.close();

  const startAgain = async (damage: string, check: (again: Desktop) => Promise<void>) => {
    runSql(desktop, `UPDATE records SET body = ${damage} WHERE collection = 'layouts'`);
    const again = await Desktop.launch(join(desktop.dataDir, '..'));
    try {
      await expect(again.page.locator('.pane-title')).toHaveCount(4);
      await check(again);
    } finally {
      await again.app.close();
    }
  };
  await startAgain('body', async (again) => {
    await expect(names(again)).toHaveText(['storefront', 'storefront 2']);
    await expect(again.pane('shell-4').keyboard).toBeFocused();
    await expect.poll(() => boxOf(again.pane('shell-4').root)).toEqual(box);
  });
  await startAgain(`json_set(body, '$.layout.workspaces[1].splits.grid.root.data', 7)`, (again) =>
    expect(names(again)).toHaveText(['storefront', 'storefront 2']),
  );
  await startAgain(`json_set(body, '$.layout.version', 99)`, (again) =>
    expect(names(again)).toHaveText(['storefront']),
  );
});

test('24 panes visited in turn, none is blank', async ({ desktop }) => {
  const panes = Array.from({ length: 24 }, (_, number) => `pane-${number}`);
  for (const [number, name] of panes.entries()) await open(desktop, name, `project-${number % 3}`);
  for (const name of panes) {
    await desktop.page.locator('.agent-row').getByText(name, { exact: true }).click();
    await expect(desktop.pane(name).screen).toContainText(`this is ${name}.`);
    await expect(desktop.pane(name).keyboard).toBeFocused();
  }
  await expect(desktop.page.locator('.xterm')).toHaveCount(4);
});

test('an agent that is not found is named, and can be started once it is installed', async ({ desktop }) => {
  const { page, palette } = desktop;
  const program = join(desktop.folder, 'kimi');
  writeFileSync(
    desktop.settingsFile,
    JSON.stringify({ agents: { kimi: { command: [program] } }, keys: { palette: 'F2' } }),
  );
  await expect(page.getByRole('button', { name: 'Commands' })).toContainText('F2');
  await desktop.press('start');
  await expect(palette.getByText('Not found on your PATH')).toContainText('Kimi Code');
  await expect(palette.getByRole('radio', { name: 'Kimi Code' })).toHaveCount(0);
  await page.keyboard.press('Escape');

  writeFileSync(program, '#!/bin/sh\n', { mode: 0o755 });
  await page.evaluate(() => window.dispatchEvent(new Event('focus')));
  await page.getByRole('button', { name: `Kimi Code ${program}` }).click();
  await expect(palette.getByRole('radio', { name: 'Kimi Code' })).toBeChecked();
});
