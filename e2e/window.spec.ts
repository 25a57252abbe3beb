import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixture.ts';

test('the page has no Node, runs no inline script, opens no window and gets no permission', async ({ desktop }) => {
  const found = await desktop.page.evaluate(async () => {
    const script = Object.assign(document.createElement('script'), { textContent: 'document.title = "ran"' });
    document.head.append(script);
    return {
      node: 'require' in window || 'process' in window,
      title: document.title,
      opened: window.open('about:blank'),
      permission: await Notification.requestPermission(),
    };
  });
  expect(found).toEqual({ node: false, title: 'Interlock', opened: null, permission: 'denied' });
});

test('the main process refuses a malformed request and names the field', async ({ desktop }) => {
  const outcome = await desktop.askAsPage('call', 'terminal.resize', { agent: 'a', cols: -1, rows: 5 });
  expect(outcome).toMatchObject({ kind: 'refusal', code: 'invalid_request', message: expect.stringContaining('cols') });
});

test('a program in view gets one answer to each query, and plain Ctrl+letter keys', async ({ desktop }) => {
  const queries = String.raw`\033[c\033[>c\033[6n\033[?2004$p\033P$qm\033\\`;
  const script = `stty raw -echo; printf waiting; head -c1 >/dev/null; exec 3>input; printf '${queries}asked'; cat >&3`;
  await desktop.call('POST', '/agents', { name: 'probe', command: ['sh', '-c', script], cwd: desktop.folder });
  const pane = desktop.pane('probe');
  await expect(pane.screen).toContainText('waiting');
  await pane.root.click();
  await desktop.page.keyboard.press('g');
  await expect(pane.screen).toContainText('asked');
  for (const key of ['Control+p', 'Control+w', 'Control+r']) await desktop.page.keyboard.press(key);

  const input = () => readFileSync(join(desktop.folder, 'input'), 'utf8');
  await expect.poll(input).toContain('\x10\x17\x12');
  expect(input().match(/c|R|\$y|\$r/g)).toEqual(['c', 'c', 'R', '$y', '$r']);
});

test('panes with no room become tabs, and each shows its screen when visited or reloaded', async ({ desktop }) => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  for (const name of names) {
    const command = ['sh', '-c', `seq 20000; echo "this is ${name}"; cat`];
    await desktop.call('POST', '/agents', { name, command, cwd: desktop.folder });
  }
  await expect(desktop.pane('f').title).toBeVisible();
  await expect(desktop.page.locator('.xterm')).toHaveCount(4);
  for (const name of names) {
    await desktop.pane(name).title.click();
    await expect(desktop.pane(name).screen).toContainText(`this is ${name}`);
    await expect(desktop.pane(name).keyboard).toBeFocused();
  }
  await desktop.page.reload();
  await expect(desktop.pane('f').screen).toContainText('this is f');
});

test('a program that exits stays in view until its pane is closed', async ({ desktop }) => {
  await desktop.call('POST', '/agents', { name: 'brief', command: ['sh', '-c', 'echo last words; exit 3'] });
  await expect(desktop.pane('brief').status).toHaveText('Exited with 3');
  await expect(desktop.pane('brief').screen).toContainText('last words');
  await desktop.page.getByTitle('Close brief').click();
  await expect(desktop.page.getByRole('region', { name: 'Welcome' })).toBeVisible();
});

test('SIGTERM ends the app and its panes', async ({ desktop }) => {
  await desktop.startPractice('scout');
  const [{ pid }] = (await desktop.call('GET', '/agents')).body.agents;
  const exit = once(desktop.app.process(), 'exit');
  process.kill(desktop.gateway.pid, 'SIGTERM');
  expect(await exit).toEqual([0, null]);
  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  expect(existsSync(join(desktop.dataDir, 'gateway.json'))).toBe(false);
});

test('selected text can be copied and pasted', async ({ desktop }) => {
  await desktop.call('POST', '/agents', { name: 'echo', command: ['sh', '-c', 'echo marmalade; cat'] });
  const pane = desktop.pane('echo');
  await expect(pane.screen).toContainText('marmalade');
  await pane.root.dblclick({ position: { x: 30, y: 16 } });
  await desktop.press('copy');
  await expect.poll(() => desktop.clipboard()).toBe('marmalade');
  await desktop.press('paste');
  await expect(pane.screen).toContainText(/marmalade\s*marmalade/);
});

test('a test’s script gets its reply from a main process that is busy collecting garbage', async ({ desktop }) => {
  await desktop.inMain(({ notes }) => {
    process.getBuiltinModule('node:v8').setFlagsFromString('--expose-gc');
    const collect = process.getBuiltinModule('node:vm').runInNewContext('gc');
    notes.churn = setInterval(() => {
      for (const until = Date.now() + 10; Date.now() < until; );
      collect();
    });
  });
  for (let turn = 0; turn < 40; turn++) expect(await desktop.inMain((_main, turn) => turn, turn)).toBe(turn);
  await desktop.inMain(({ notes }) => clearInterval(notes.churn as NodeJS.Timeout));
});
