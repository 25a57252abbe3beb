import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Desktop } from './desktop.ts';
import { expect, test } from './fixture.ts';
import { openStandIn } from './stand-in.ts';

const interlock = (...args: string[]) => promisify(execFile)(join(import.meta.dirname, '../bin/interlock'), args);
const boundsOf = (desktop: Desktop) => desktop.inMain(({ window }) => window.getBounds());

async function turnsOf(desktop: Desktop, name: string) {
  return (await desktop.call('GET', `/agents/${name}/state`)).body.last_turn.result;
}

test('with the window closed the work goes on, and opening it again finds everything', async ({ desktop, dunst }) => {
  await desktop.call('POST', '/agents', {
    name: 'log',
    command: ['sh', '-c', 'echo needle; seq 3000; cat'],
    cwd: desktop.folder,
  });
  await desktop.startPractice('scout');
  const bounds = { x: 30, y: 40, width: 1100, height: 640 };
  await desktop.inMain(({ window }, bounds) => window.setBounds(bounds), bounds);
  await expect.poll(() => boundsOf(desktop)).toEqual(bounds);

  await desktop.closeWindow();
  if (dunst) {
    await expect.poll(dunst.displayed).toBe(1);
    await desktop.reopen(async () => dunst.clickNewest());
    await desktop.closeWindow();
    expect((await dunst.take()).title).toBe('Interlock is still running');
  }
  await desktop.call('POST', '/agents/scout/requests', { kind: 'submit_prompt', payload: { prompt: 'hello there' } });
  await expect.poll(() => turnsOf(desktop, 'scout')).toBe('success');

  await desktop.reopen(() => interlock('open', '--data-dir', desktop.dataDir));
  await expect.poll(() => boundsOf(desktop)).toEqual(bounds);
  await desktop.pane('scout').title.click();
  await expect(desktop.pane('scout').screen).toContainText('hello there');
  const log = desktop.pane('log');
  await log.title.click();
  await expect(log.screen).toContainText('3000');
  await desktop.press('find');
  await log.root.getByRole('search').getByRole('textbox').fill('needle');
  await expect(log.screen).toContainText('needle');
});

test('a prompt reaches a pane that was never shown, with the window minimised', async ({ desktop }) => {
  await desktop.inMain(({ window }) => window.minimize());
  for (const name of 'abcdef') await desktop.call('POST', '/agents', { name, command: ['cat'], cwd: desktop.folder });
  await desktop.call('POST', '/agents', { name: 'unseen', profile: 'practice', cwd: desktop.folder });
  await expect.poll(() => desktop.isSettled('unseen')).toBe(true);
  expect((await desktop.prompt('unseen', 'hello there')).body).toMatchObject({ submission: { state: 'confirmed' } });
  await expect.poll(() => turnsOf(desktop, 'unseen')).toBe('success');
  await expect(desktop.pane('unseen').root).toHaveCount(0);
});

test('a page that crashes is loaded again, with its terminals', async ({ desktop }) => {
  await desktop.call('POST', '/agents', { name: 'echo', command: ['sh', '-c', 'echo before; cat'] });
  await expect(desktop.pane('echo').screen).toContainText('before');
  // Playwright gives up on a page that has crashed, so the main process reads the new one.
  await desktop.inMain(({ window: { webContents } }) => {
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    return new Promise<void>((loaded) => webContents.once('did-finish-load', () => loaded()));
  });
  await desktop.call('POST', '/agents/echo/input', { data: 'after' });
  const screen = 'document.querySelector(".xterm-rows")?.textContent';
  await expect
    .poll(() => desktop.inMain(({ window }, screen) => window.webContents.executeJavaScript(screen), screen))
    .toMatch(/before.*after/);
});

test('Quit asks first while an agent works or holds a draft, and SIGTERM does not', async ({ desktop }) => {
  const { agent, pane } = await openStandIn(desktop);
  await desktop.prompt('stand-in', 'Work.');
  await expect(pane.status).toContainText('Working');
  await desktop.answerMessageBoxes('Cancel');
  await desktop.runCommand('Quit Interlock');
  await expect.poll(() => desktop.inMain(({ notes }) => notes.messageBox ?? '')).toContain('stand-in is working.');
  await agent.finish();
  await expect(pane.status).toHaveText('Ready');
  agent.draw({ composer: 'Half a thought' });
  await expect(pane.status).toHaveText('Draft');
  await desktop.runCommand('Quit Interlock');
  await expect.poll(() => desktop.inMain(({ notes }) => notes.messageBox)).toContain('stand-in holds a draft.');
  agent.draw({ composer: '' });
  await expect(pane.status).toHaveText('Ready');
  await desktop.prompt('stand-in', 'Work again.');
  await expect(pane.status).toContainText('Working');

  const exit = once(desktop.app.process(), 'exit');
  process.kill(desktop.gateway.pid, 'SIGTERM');
  expect(await exit).toEqual([0, null]);
});

test('a damaged database is reported, and closing a window with no panes quits', async () => {
  const home = mkdtempSync(join(tmpdir(), 'interlock-'));
  mkdirSync(join(home, 'data'));
  writeFileSync(join(home, 'data/interlock.db'), 'This is no database. '.repeat(100));
  const desktop = await Desktop.launch(home);
  try {
    await expect(desktop.toast).toContainText('The database was damaged');
    if (process.platform === 'darwin') return;
    const exit = once(desktop.app.process(), 'exit');
    // The app may be gone before it can reply.
    await desktop.closeWindow().catch(() => {});
    expect(await exit).toEqual([0, null]);
  } finally {
    await desktop.app.close();
    rmSync(home, { recursive: true, force: true });
  }
});

test('a window attaches to `serve`, leaves its panes running when it quits, and goes when that is stopped', async () => {
  const home = mkdtempSync(join(tmpdir(), 'interlock-'));
  const dataDir = join(home, 'data');
  const serving = interlock('serve', '--data-dir', dataDir);
  try {
    await expect.poll(() => existsSync(join(dataDir, 'gateway.json'))).toBe(true);
    const desktop = await Desktop.launch(home);
    const scout = await desktop.startPractice('scout');
    await desktop.promptFromPalette('run: make');
    await scout.card.getByRole('button', { name: 'Allow', exact: true }).click();
    await expect(scout.screen).toContainText('would have run that command');
    await desktop.app.close();
    expect((await desktop.call('GET', '/core')).body).toMatchObject({ kind: 'serve', panes: 1 });

    const again = await Desktop.launch(home);
    await expect(again.pane('scout').screen).toContainText('would have run that command');
    const exit = once(again.app.process(), 'exit');
    serving.child.kill();
    expect(await exit).toEqual([0, null]);
  } finally {
    serving.child.kill();
    await serving;
    rmSync(home, { recursive: true, force: true });
  }
});
