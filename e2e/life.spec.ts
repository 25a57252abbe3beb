import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Desktop } from './desktop.ts';
import { expect, test } from './fixture.ts';
import { answerMessageBoxes } from './message-boxes.ts';
import { openStandIn } from './stand-in.ts';

const interlock = (...args: string[]) => promisify(execFile)(join(import.meta.dirname, '../bin/interlock'), args);
const closeWindow = ({ app }: Desktop) =>
  app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.close());
const boundsOf = ({ app }: Desktop) =>
  app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.getBounds());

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
  await desktop.app.evaluate(
    ({ BrowserWindow }, bounds) => BrowserWindow.getAllWindows()[0]?.setBounds(bounds),
    bounds,
  );
  await expect.poll(() => boundsOf(desktop)).toEqual(bounds);

  await closeWindow(desktop);
  if (dunst) {
    await expect.poll(dunst.displayed).toBe(1);
    await desktop.reopen(async () => dunst.clickNewest());
    await closeWindow(desktop);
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
  await desktop.page.keyboard.press(process.platform === 'darwin' ? 'Meta+F' : 'Control+Shift+F');
  await log.root.getByRole('search').getByRole('textbox').fill('needle');
  await expect(log.screen).toContainText('needle');
});

test('a prompt reaches a pane that was never shown, with the window minimised', async ({ desktop }) => {
  await desktop.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.minimize());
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
  const page = await desktop.app.evaluateHandle(async ({ BrowserWindow }) => {
    const page = BrowserWindow.getAllWindows()[0]?.webContents as Electron.WebContents;
    process.kill(page.getOSProcessId(), 'SIGKILL');
    await new Promise<void>((loaded) => page.once('did-finish-load', () => loaded()));
    return page;
  });
  await desktop.call('POST', '/agents/echo/input', { data: 'after' });
  await expect
    .poll(() => page.evaluate((page) => page.executeJavaScript('document.querySelector(".xterm-rows")?.textContent')))
    .toMatch(/before.*after/);
});

test('Quit asks first while an agent works, and SIGTERM does not', async ({ desktop }) => {
  const { agent, pane } = await openStandIn(desktop);
  await desktop.prompt('stand-in', 'Work.');
  await expect(pane.status).toContainText('Working');
  const said = await answerMessageBoxes(desktop.app, 'Cancel');
  await desktop.runCommand('Quit Interlock');
  await expect.poll(said).toContain('stand-in is working.');
  await agent.finish();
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
    await desktop.app.evaluate(
      ({ BrowserWindow }) => void setImmediate(() => BrowserWindow.getAllWindows()[0]?.close()),
    );
    expect(await exit).toEqual([0, null]);
  } finally {
    await desktop.app.close();
    rmSync(home, { recursive: true, force: true });
  }
});

test('a data folder that `serve` holds is refused by name', async () => {
  const dataDir = mkdtempSync(join(tmpdir(), 'interlock-'));
  const serving = interlock('serve', '--data-dir', dataDir);
  try {
    await expect.poll(() => existsSync(join(dataDir, 'gateway.json'))).toBe(true);
    await expect(interlock('open', '--data-dir', dataDir)).rejects.toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`interlock: Another Interlock is already using ${dataDir}`),
    });
  } finally {
    serving.child.kill();
    await serving;
    rmSync(dataDir, { recursive: true, force: true });
  }
});
