/** The panes outlast the app: through a quit, a crash and a restart. */
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { isRunning } from '../src/main/terminal/processes.ts';
import { Desktop } from './desktop.ts';
import { expect, test } from './fixture.ts';

const interlock = ({ dataDir }: Desktop, command: string) =>
  promisify(execFile)(join(import.meta.dirname, '../bin/interlock'), [command, '--data-dir', dataDir]);
const coreOf = async (desktop: Desktop) => (await desktop.call('GET', '/core').catch(() => null))?.body;
const pidsOf = async (desktop: Desktop) => (await desktop.call('GET', '/agents')).body.agents.map(({ pid }) => pid);
const enqueue = (desktop: Desktop, name: string, prompt: string) =>
  desktop.call('POST', `/agents/${name}/requests`, { kind: 'submit_prompt', payload: { prompt } });

test.afterEach(({ desktop }) => interlock(desktop, 'stop'));

test('a quit can keep the agents running, and opening the app again shows what they did', async ({ desktop }) => {
  await desktop.call('POST', '/agents', {
    name: 'log',
    command: ['sh', '-c', 'echo needle; seq 3000; cat'],
    cwd: desktop.folder,
  });
  await desktop.startPractice('scout');
  const pids = await pidsOf(desktop);
  await desktop.answerMessageBoxes('Cancel');
  await desktop.runCommand('Quit Interlock');
  await expect
    .poll(() => desktop.inMain(({ notes }) => notes.messageBox ?? ''))
    .toMatch(/log is running a command\.\nscout is idle\.\n\nKeep them running: .*\n\nEnd them: /);

  await desktop.answerMessageBoxes('Keep them running');
  const exit = once(desktop.app.process(), 'exit');
  await desktop.inMain(({ app }) => void setImmediate(() => app.quit()));
  expect(await exit).toEqual([0, null]);
  expect(await coreOf(desktop)).toMatchObject({ kind: 'background' });
  for (const prompt of ['hello there', 'run: make']) await enqueue(desktop, 'scout', prompt);
  await expect.poll(async () => (await desktop.call('GET', '/decisions')).body.decisions[0]?.needs_user).toBe(true);

  const again = await Desktop.launch(join(desktop.dataDir, '..'));
  try {
    expect(await coreOf(again)).toMatchObject({ kind: 'window', pid: again.app.process().pid });
    expect(await pidsOf(again)).toEqual(pids);
    await expect(again.toast).toHaveText('While you were away: scout needs you.');
    const [scout, log] = [again.pane('scout'), again.pane('log')];
    await scout.title.click();
    await scout.card.getByRole('button', { name: 'Allow', exact: true }).click();
    await expect(scout.screen).toContainText('would have run that command');
    await log.title.click();
    await expect(log.screen).toContainText('3000');
    await again.press('find');
    await log.root.getByRole('search').getByRole('textbox').fill('needle');
    await expect(log.screen).toContainText('needle');
  } finally {
    await again.app.close();
  }
  expect(pids.filter(isRunning)).toEqual([]);
  expect(existsSync(join(desktop.dataDir, 'gateway.json'))).toBe(false);
});

test('the panes go on in the background when the app is killed', async ({ desktop }) => {
  await desktop.startPractice('scout');
  const pids = await pidsOf(desktop);
  process.kill((await coreOf(desktop)).pid, 'SIGKILL');
  await expect.poll(() => coreOf(desktop)).toMatchObject({ kind: 'background' });
  expect(await pidsOf(desktop)).toEqual(pids);

  const again = await Desktop.launch(join(desktop.dataDir, '..'));
  await expect(again.toast)
    .toHaveText('Interlock crashed, and your panes kept running.')
    .finally(() => again.app.close());
});

test('`restart` puts a new window in the place of the old', async ({ desktop }) => {
  await desktop.startPractice('scout');
  const [pids, exit] = [await pidsOf(desktop), once(desktop.app.process(), 'exit')];
  const helpers = await desktop.inMain(({ app }) => app.getAppMetrics().map(({ pid }) => pid));
  await interlock(desktop, 'restart');
  await expect.poll(() => helpers.filter(isRunning)).toEqual([]);
  expect(await exit).toEqual([0, null]);
  expect(await coreOf(desktop)).toMatchObject({ kind: 'window' });
  expect(await pidsOf(desktop)).toEqual(pids);
});

test('the window comes back with its panes if the core that was to follow it fails', async ({ desktop }) => {
  await desktop.startPractice('scout');
  const { url, token, pid } = desktop.gateway;
  // It takes the panes as a core would, and exits.
  const script = `curl -s --noproxy '*' -H 'Authorization: Bearer ${token}' -d "{\\"pid\\":$$}" ${url}/v1/operations/core.hand_over`;
  await desktop.reopen(() => desktop.call('POST', '/core/restart', { cli: ['/bin/sh', '-c', script] }));
  expect(await coreOf(desktop)).toMatchObject({ kind: 'window', pid });
  await expect(desktop.toast).toContainText('The new version of Interlock did not start');
  await expect(desktop.pane('scout').status).toHaveText('Ready');
});

test('a new version that Electron cannot load is given up at once, with the one line that says why', async ({
  desktop,
}) => {
  const app = join(desktop.folder, 'broken.mjs');
  writeFileSync(app, 'import "./missing.js";');
  const cli = ['env', '-u', 'ELECTRON_RUN_AS_NODE', process.env.ELECTRON_PATH, app, '--no-sandbox'];
  await desktop.call('POST', '/core/restart', { cli });
  await expect(desktop.toast).toHaveText(/carries on\. Error[^\n]*missing\.js[^\n]*core\.log\.\)$/);
});
