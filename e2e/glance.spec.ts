import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixture.ts';

const SERVER = "require('net').createServer().listen(0, '127.0.0.1');";

test('a row says what its pane is about, and a port opens by pointer and by keyboard', async ({ desktop }) => {
  const { page } = desktop;
  const row = (name: string) => page.locator('.pane-row', { has: page.getByText(name, { exact: true }) });
  await desktop.inMain(({ shell, notes }) => {
    const opened: string[] = [];
    notes.opened = opened;
    shell.openExternal = async (url) => void opened.push(url);
  });

  await desktop.press('new_workspace');
  const shell = desktop.pane('shell');
  await expect(shell.keyboard).toBeFocused();
  writeFileSync(join(desktop.folder, 'server.cjs'), SERVER);
  await page.keyboard.type(`${process.execPath} server.cjs\n`);
  await expect(row('shell').locator('.work')).toHaveText(/ server\.cjs<1m$/);
  await expect(shell.title).toContainText('server.cjs');
  await row('shell').getByRole('button', { name: 'Open http://localhost:' }).click();
  const [port] = (await desktop.call('GET', '/agents')).body.agents[0].glance.ports;
  await desktop.runCommand(`Open localhost:${port}`);
  const url = `http://localhost:${port}/`;
  await expect.poll(() => desktop.inMain(({ notes }) => notes.opened)).toEqual([url, url]);
  await desktop.call('POST', '/agents/shell/input', { data: '\x03' });
  await expect(row('shell')).toHaveText('shellShell');

  await desktop.call('POST', '/agents', { profile: 'practice', cwd: desktop.folder });
  const agent = desktop.pane('practice');
  await expect(agent.status).toHaveText('Ready');
  await desktop.prompt('practice', 'Please run: make <b>all</b>');
  await expect(row('practice').locator('.work')).toHaveText('Please run: make <b>all</b><1m');
  await expect(row('practice').locator('.latest')).toHaveText('Run make <b>all</b>');
  await agent.card.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect(row('practice').locator('.latest[data-kind="message"]')).toContainText('would have run');
  await desktop.runCommand('Go to practice (Please run: make');
  await expect(agent.keyboard).toBeFocused();

  await desktop.call('PATCH', '/agents/practice', { name: 'build' });
  await expect(desktop.pane('build').title).toHaveText('buildReady');
  await expect(row('build')).toContainText('Practice agent');
});

test('in a split, a topic gives way to the state, and has room in the list of recipients', async ({ desktop }) => {
  const { page } = desktop;
  await page.setViewportSize({ width: 1130, height: 720 });
  const agent = await desktop.startPractice('practice');
  await desktop.prompt('practice', 'Please run: make all of the packages, and then their documentation');
  await expect(agent.status).toHaveText('Needs you');
  await desktop.press('split_right');
  await expect(desktop.pane('shell').keyboard).toBeFocused();
  await expect.poll(async () => (await agent.root.boundingBox())?.width).toBeLessThan(460);
  await agent.title.locator('strong').click();
  await expect(agent.title).toBeInViewport({ ratio: 0.99 });
  await expect(agent.title.locator('.topic')).toBeVisible();
  await expect(page.locator('.dv-tabs-overflow-dropdown-default')).toHaveCount(0);

  await desktop.press('prompt');
  const name = desktop.palette.getByRole('listitem', { name: /^practice/ }).locator('strong');
  await expect.poll(async () => (await name.boundingBox())?.width).toBeGreaterThan(180);
});
