/** Another machine in the window, through the real ssh and sshd. */
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type FarMachine, startFarMachine } from '../test/support/sshd.ts';
import { Desktop } from './desktop.ts';
import { test as base, expect } from './fixture.ts';

const SERVER = `require('node:http').createServer((_, reply) => reply.end('from afar')).listen(0, '127.0.0.1')`;

/** `open` gives a window whose SSH config knows a new far machine, or the same one again. */
const test = base.extend<{ open: (options?: object) => Promise<{ desktop: Desktop; far: FarMachine }> }>({
  open: async ({ dunst }, use) => {
    const home = mkdtempSync(join(tmpdir(), 'interlock-'));
    const errors: Error[] = [];
    let [far, desktop]: [FarMachine?, Desktop?] = [];
    await use(async (options) => {
      far ??= await startFarMachine({ command: [join(import.meta.dirname, '../bin/interlock')], ...options });
      await desktop?.app.close();
      desktop = await Desktop.launch(home, far.env);
      desktop.page.on('pageerror', (error) => errors.push(error));
      return { desktop, far };
    });
    if (test.info().errors.length > 0) await desktop?.page.screenshot({ path: test.info().outputPath('window.png') });
    await desktop?.app.close();
    await far?.stop();
    dunst?.dismissAll();
    rmSync(home, { recursive: true, force: true });
    expect(errors).toEqual([]);
  },
});

async function chooseBox(desktop: Desktop) {
  await desktop.runCommand('Connect to a host');
  await desktop.palette.getByRole('option', { name: 'box From your SSH config' }).click();
}

const hostRow = ({ page }: Desktop) => page.getByRole('list', { name: 'Hosts' }).getByRole('button');

test('connect, answer a card, lose the link, come back, and disconnect', async ({ open, dunst }) => {
  const { desktop, far } = await open();
  const { page } = desktop;
  await chooseBox(desktop);
  const shell = desktop.pane('shell');
  await expect(shell.keyboard).toBeFocused();
  await page.keyboard.type('echo "in $PWD"\n');
  await expect(shell.screen).toContainText(`in ${far.home}`);

  await desktop.press('start');
  await expect(desktop.palette.getByRole('radio', { name: 'box' })).toBeChecked();
  await desktop.palette.getByRole('radio', { name: 'Practice agent' }).check();
  await desktop.palette.getByRole('textbox', { name: 'First prompt' }).fill('run: make');
  await page.keyboard.press('Enter');
  const practice = desktop.pane('practice');
  await practice.card.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect(practice.screen).toContainText('would have run that command');
  await expect(practice.status).toHaveText('Ready');
  expect((await desktop.call('GET', '/agents')).body.agents).toEqual([]);

  far.link.isUp = false;
  far.link.cut();
  await expect(shell.root.getByRole('status')).toContainText('box is unreachable.');
  await expect(practice.status).toHaveText('Unreachable');
  await shell.title.click();
  await page.keyboard.type('touch dropped\n');

  // The layout also outlasts a start with the host still away.
  const { desktop: again } = await open();
  await expect(again.page.getByRole('region', { name: 'Link' })).toHaveCount(2);
  await expect(hostRow(again)).toHaveText('boxUnreachable');
  far.link.isUp = true;
  await expect(again.pane('practice').screen).toContainText('would have run that command', { timeout: 40_000 });
  far.link.cut();
  await expect.poll(() => far.link.connections).toBe(3);
  await expect(hostRow(again)).toHaveText('boxConnected');
  await again.pane('shell').title.click();
  await again.page.keyboard.type('echo $((6 * 7))\n');
  await expect(again.pane('shell').screen).toContainText('42');
  expect(existsSync(join(far.home, 'dropped'))).toBe(false);

  await again.pane('practice').title.click();
  await again.press('prompt');
  await again.page.keyboard.type('run: make again');
  await again.startPractice('near');
  await again.page.keyboard.press('Escape');
  await again.page.getByRole('listitem', { name: 'storefront' }).getByRole('button').first().click();
  await again.press('prompt');
  await again.palette.getByRole('checkbox', { name: 'All agents' }).check();
  await again.page.keyboard.press('ControlOrMeta+Enter');
  await expect(again.toast).toContainText(/On box: (Sent to|Queued for) practice/);
  await again.press('inbox');
  await expect(again.page.getByRole('option', { name: /make again/ })).toHaveCount(2);
  if (dunst) expect((await dunst.take()).title).toMatch(/^box: practice.* needs you$/);
  await again.page.getByRole('option', { name: /box.*make again/ }).click();
  const request = again.page.getByRole('dialog', { name: 'Inbox' }).getByRole('region', { name: /^Request from/ });
  await expect(request).toHaveAttribute('data-armed', 'true');
  far.link.isUp = false;
  far.link.cut();
  await expect(request).toContainText('box is unreachable. You can answer once it is back.');
  await expect(request.getByRole('button', { name: /^Allow/ }).first()).toBeDisabled();
  await again.page.keyboard.press('Escape');

  await again.runCommand('Disconnect from box');
  await expect(hostRow(again)).toHaveText('boxDisconnected');
  await expect(again.page.getByRole('button', { name: '1 needs you' })).toBeVisible();
  await again.runCommand('Forget box');
  await expect(again.page.getByRole('list', { name: 'Workspaces' }).locator('> li')).toHaveCount(1);
});

test("ssh's questions are asked in the window, and Interlock is installed where it is missing", async ({ open }) => {
  const { desktop, far } = await open({ command: undefined, passphrase: 'sesame', isKnown: false });
  const { page, palette } = desktop;
  // Electron is a new enough Node, and the only one that every machine with these tests has.
  writeFileSync(join(far.bin, 'node'), `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec '${process.env.ELECTRON_PATH}' "$@"\n`, {
    mode: 0o755,
  });
  await chooseBox(desktop);
  await expect(palette).toContainText(/fingerprint is:? SHA256:/);
  await expect(palette.getByRole('button', { name: 'No' })).toBeFocused();
  await palette.getByRole('button', { name: 'Yes' }).click();
  await expect(palette.getByLabel('Answer')).toBeFocused();
  await page.keyboard.type('barley\n');
  await expect(palette.getByRole('alert')).toContainText('ssh asks again');
  await page.keyboard.type('sesame\n');
  await expect(palette).toContainText('Interlock on box is not installed');
  await palette.getByRole('button', { name: 'Install' }).click();
  await expect(desktop.pane('shell').keyboard).toBeFocused({ timeout: 60_000 });
  expect(far.link.connections).toBe(1);

  far.link.cut();
  await desktop.pane('shell').root.getByRole('button', { name: 'Sign in' }).click();
  await expect(palette.getByLabel('Answer')).toBeFocused();
  await page.keyboard.type('sesame\n');
  await expect(palette).toBeHidden();
  await expect(hostRow(desktop)).toHaveText('boxConnected');
});

test('a dropped file is uploaded, a port opens through a forward, and nothing opens or is read unasked', async ({
  open,
}) => {
  const { desktop, far } = await open();
  const { page } = desktop;
  await desktop.inMain(({ shell, notes, clipboard }) => {
    const opened: string[] = [];
    notes.opened = opened;
    shell.openExternal = async (url) => void opened.push(url);
    clipboard.writeText('mine');
  });
  const opened = () => desktop.inMain(({ notes }) => notes.opened as string[]);
  await chooseBox(desktop);
  const shell = desktop.pane('shell');
  await expect(shell.keyboard).toBeFocused();

  writeFileSync(join(desktop.folder, 'my notes.txt'), 'from here');
  await page.keyboard.type('cp ');
  const devtools = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    const data = { items: [], files: [join(desktop.folder, 'my notes.txt')], dragOperationsMask: 1 };
    await devtools.send('Input.dispatchDragEvent', { type, x: 700, y: 300, data });
  }
  await expect(shell.screen).toContainText(`cp ${far.dataDir}/attachments/`);
  await page.keyboard.type('copy; echo $((6 * 7))\n');
  await expect(shell.screen).toContainText('42');
  expect(readFileSync(join(far.home, 'copy'), 'utf8')).toBe('from here');

  // It asks for the clipboard, shows a link, and then tries to set the clipboard from behind the palette.
  const script = `printf '\\e]52;c;?\\a\\e]8;;file:///etc/passwd\\alink\\e]8;;\\a\\n'; read -r typed; echo "[$typed]"
    until [ -f go ]; do sleep 0.05; done; printf '\\e]52;c;dGhlaXJz\\aover\\n'
    ELECTRON_RUN_AS_NODE=1 exec '${process.env.ELECTRON_PATH}' -e "${SERVER}"`;
  writeFileSync(join(far.home, 'script'), script);
  await page.keyboard.type('clear; bash script\n');
  await expect(shell.screen).toContainText('link');
  await page.keyboard.type('only this\n');
  await expect(shell.screen).toContainText('[only this]');
  await desktop.press('palette');
  writeFileSync(join(far.home, 'go'), '');
  await expect(shell.screen).toContainText('over');
  await page.keyboard.press('Escape');
  const port = page.getByRole('button', { name: /^Open http:\/\/localhost:/ });
  await expect(port).toBeVisible();
  expect([await desktop.clipboard(), await opened()]).toEqual(['mine', []]);

  await port.click();
  await expect.poll(opened).toHaveLength(1);
  const [url] = await opened();
  expect(await port.getAttribute('aria-label')).not.toContain(url);
  expect(await (await fetch(url)).text()).toBe('from afar');
});
