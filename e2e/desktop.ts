/** The real app, driven as a user and a script would drive it. */
import { mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { _electron, type ElectronApplication, expect, type Page } from '@playwright/test';
import { COMMAND_SPECS, type CommandId } from '../src/shared/commands.ts';
import { runInMain, type Script } from './main-process.ts';

export class Desktop {
  /** Its `evaluate` can lose a reply, so tests use `inMain`. */
  readonly app: ElectronApplication;
  page: Page;
  readonly dataDir: string;
  /** A scratch folder for agents to work in. */
  readonly folder: string;
  #asked = 0;

  private constructor(app: ElectronApplication, page: Page, home: string) {
    this.app = app;
    this.page = page;
    this.dataDir = join(home, 'data');
    this.folder = join(home, 'storefront');
  }

  static async launch(home: string, more = {}) {
    const executablePath = process.env.ELECTRON_PATH;
    if (!executablePath) throw new Error('Run these tests with `npm run test:e2e`.');
    mkdirSync(join(home, 'storefront'), { recursive: true });
    // Vitest runs on Electron as Node, which the app must not inherit.
    const { ELECTRON_RUN_AS_NODE: _asNode, ...env } = process.env;
    const app = await _electron.launch({
      executablePath,
      // Tests read a terminal's text from the DOM renderer.
      args: [resolve(import.meta.dirname, '..'), '--data-dir', join(home, 'data'), '--disable-webgl'],
      cwd: join(home, 'storefront'),
      env: { ...env, HOME: home, SHELL: '/bin/bash', ...more },
      colorScheme: 'dark',
    });
    const page = await app.firstWindow();
    const desktop = new Desktop(app, page, home);
    try {
      await page.getByRole('button', { name: 'Commands' }).waitFor();
    } catch (cause) {
      const found = await desktop.#describePage();
      await app.close();
      throw new Error(`The window did not draw its page: ${found}`, { cause });
    }
    await desktop.answerMessageBoxes('End them');
    return desktop;
  }

  /** Also asks the main process, which tells a page that failed from one that Playwright has lost sight of. */
  async #describePage() {
    const errors = (await this.page.pageErrors()).map(({ stack }) => stack);
    const logged = (await this.page.consoleMessages()).map((message) => message.text());
    const inMain = await this.inMain(async ({ window: { webContents: page } }) => {
      const silence = new Promise((resolve) => setTimeout(resolve, 5000, '(no reply)'));
      const text = await Promise.race([page.mainFrame.executeJavaScript('document.body.innerText'), silence]);
      return { url: page.getURL(), loading: page.isLoading(), crashed: page.isCrashed(), text };
    }).catch(String);
    return JSON.stringify({ url: this.page.url(), errors, logged, inMain });
  }

  inMain<Input, Result>(script: Script<Input, Result>, input?: Input) {
    return runInMain(this.app, script, input);
  }

  /** Presses this button in every native message box from now on. What the last one said is in `notes.messageBox`. */
  answerMessageBoxes(button: string) {
    return this.inMain(({ dialog, notes }, button) => {
      dialog.showMessageBox = async (...parameters: unknown[]) => {
        const { message, detail, buttons = [] } = parameters.at(-1) as Electron.MessageBoxOptions;
        notes.messageBox = `${message}\n${detail}`;
        return { response: buttons.indexOf(button), checkboxChecked: false };
      };
    }, button);
  }

  clipboard() {
    return this.inMain(({ clipboard }) => clipboard.readText());
  }

  closeWindow() {
    return this.inMain(({ window }) => window.close());
  }

  /** Brings a closed window back, and goes on with its new page. */
  async reopen(open: () => Promise<unknown>) {
    [this.page] = await Promise.all([this.app.waitForEvent('window'), open()]);
    await this.page.getByRole('button', { name: 'Commands' }).waitFor();
  }

  get palette() {
    return this.page.getByRole('dialog', { name: 'Command palette' });
  }

  get toast() {
    return this.page.getByRole('status', { name: 'Latest result' });
  }

  get settingsFile() {
    return join(this.dataDir, 'settings.jsonc');
  }

  get gateway(): { url: string; token: string; pid: number } {
    return JSON.parse(readFileSync(join(this.dataDir, 'gateway.json'), 'utf8'));
  }

  pane(name: string) {
    const root = this.page.getByRole('region', { name: `${name} pane` });
    const title = this.page.locator('.pane-title', { has: this.page.getByText(name, { exact: true }) });
    return {
      root,
      title,
      status: title.locator('.status'),
      screen: root.locator('.xterm-rows'),
      keyboard: root.getByRole('textbox', { name: 'Terminal input' }),
      card: root.getByRole('region', { name: `Request from ${name}` }),
      inspector: root.getByRole('complementary', { name: `Inspector for ${name}` }),
      parked: root.getByRole('region', { name: 'Parked prompt' }),
    };
  }

  /** Sends a message as the page does, under an id that the page never reaches, and gives the first answer. */
  askAsPage(kind: 'call' | 'follow', name: string, input: object = {}) {
    return this.page.evaluate(
      (message) =>
        new Promise((answered) => {
          window.interlock.onMessage((answer) => answer.id === message.id && answered(answer));
          window.interlock.send(message);
        }),
      { kind, id: -++this.#asked, name, input },
    );
  }

  /** Calls the gateway as the operator. */
  async call(method: string, path: string, body?: object) {
    const { url, token } = this.gateway;
    const reply = await fetch(`${url}/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    const text = await reply.text();
    return { status: reply.status, body: text && JSON.parse(text) };
  }

  /** Starts a practice agent as a script would, and waits until it is ready. */
  async startPractice(name: string) {
    expect((await this.call('POST', '/agents', { name, profile: 'practice', cwd: this.folder })).status).toBe(201);
    await expect(this.pane(name).status).toHaveText('Ready');
    return this.pane(name);
  }

  /** The window can size a pane at any moment. A prompt that is refused for that redraw alone goes once the screen is still. */
  async prompt(name: string, prompt: string) {
    const base = `/agents/${encodeURIComponent(name)}`;
    const reply = await this.call('POST', `${base}/control/prompt`, { prompt });
    if (!reply.body.detail?.detail?.endsWith('(stability.stable=false)')) return reply;
    await expect.poll(async () => (await this.call('GET', `${base}/state`)).body.stability.stable).toBe(true);
    return this.prompt(name, prompt);
  }

  /** The agent's turn is over and its screen is still, whatever its composer holds. */
  async isSettled(name: string) {
    const { body } = await this.call('GET', `/agents/${name}/state`);
    return body.turn.phase === 'ready' && body.stability.stable;
  }

  /** Presses a command's default keys on this platform. */
  press(command: CommandId) {
    const [keys = ''] = COMMAND_SPECS[command][process.platform === 'darwin' ? 'mac' : 'linux'];
    const named = keys.replace('Cmd', 'Meta').replace('Ctrl', 'Control');
    return this.page.keyboard.press(named.replace(/\+(Left|Right|Up|Down)$/, '+Arrow$1'));
  }

  async runCommand(title: string) {
    await this.press('palette');
    await this.page.keyboard.type(title);
    await expect(this.palette.getByRole('option', { selected: true })).toContainText(title);
    await this.page.keyboard.press('Enter');
  }

  async promptFromPalette(text: string) {
    await this.runCommand('Send a prompt');
    await this.page.keyboard.type(text);
    await this.page.keyboard.press('ControlOrMeta+Enter');
  }
}
