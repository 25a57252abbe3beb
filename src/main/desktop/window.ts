/** The window: a sandboxed page that can go nowhere else. It holds no state that the core needs. */
import { join } from 'node:path';
import { BrowserWindow, nativeTheme, type WebContents } from 'electron';
import type { Push } from '../../shared/ipc.ts';
import type { Pane } from '../agents/pane.ts';
import type { Registry } from '../agents/registry.ts';
import type { EventLog } from '../store/event-log.ts';
import { createHandlers } from './handlers.ts';
import { serveRequests } from './requests.ts';
import { Timelines } from './timelines.ts';
import { Viewers } from './viewers.ts';

/** The page's own background, so that nothing flashes before it paints. */
const BACKGROUND = { dark: '#0f1013', light: '#ffffff' };

export class MainWindow {
  readonly #window: BrowserWindow;

  constructor(agents: Registry, events: EventLog, appRoot: string) {
    this.#window = new BrowserWindow({
      title: 'Interlock',
      icon: join(appRoot, 'resources/icon.png'),
      width: 1280,
      height: 800,
      minWidth: 640,
      minHeight: 480,
      backgroundColor: BACKGROUND[nativeTheme.shouldUseDarkColors ? 'dark' : 'light'],
      webPreferences: {
        preload: join(appRoot, 'out/preload/index.cjs'),
        sandbox: true,
        contextIsolation: true,
        // The spell checker downloads its dictionaries.
        spellcheck: false,
        // Output is paced by the page, so a throttled page would slow the agents down.
        backgroundThrottling: false,
      },
    });
    confine(this.#window.webContents);
    this.#connect(agents, events);
    void this.#window.loadFile(join(appRoot, 'out/renderer/index.html'));
  }

  /** Comes to the front, with the keyboard in this agent's pane. */
  reveal(agent: string): void {
    if (this.#window.isDestroyed()) return;
    if (this.#window.isMinimized()) this.#window.restore();
    this.#window.show();
    this.#push('agents.reveal', { agent });
  }

  readonly #push: Push = (name, payload) => {
    if (!this.#window.isDestroyed()) this.#window.webContents.send(name, payload);
  };

  #connect(agents: Registry, events: EventLog): void {
    const page = this.#window.webContents;
    const viewers = new Viewers(this.#push);
    const timelines = new Timelines(events, this.#push);
    serveRequests(page, createHandlers(agents, viewers, timelines, this.#window));

    // A page that has gone acknowledges nothing, which would pause its terminals for good.
    const forgetPage = (): void => {
      viewers.detachAll();
      timelines.leaveAll();
    };
    page.on('did-navigate', forgetPage);
    page.on('render-process-gone', forgetPage);

    const changed = (pane: Pane): void => this.#push('agents.changed', pane.view());
    const closed = (pane: Pane): void => this.#push('agents.closed', { agent: pane.id });
    agents.on('opened', changed).on('changed', changed).on('closed', closed);
    this.#window.once('closed', () => {
      agents.off('opened', changed).off('changed', changed).off('closed', closed);
      forgetPage();
    });
  }
}

function confine(page: WebContents): void {
  page.on('will-frame-navigate', (event) => event.preventDefault());
  page.setWindowOpenHandler(() => ({ action: 'deny' }));
  page.session.setPermissionRequestHandler((_page, _permission, grant) => grant(false));
  page.session.setPermissionCheckHandler(() => false);
}
