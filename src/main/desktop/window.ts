/** The window: a sandboxed page that can go nowhere else. It holds no state that the core needs, so it may come and go. */

import { type BrowserWindow, nativeTheme } from 'electron';
import type { Push } from '../../shared/ipc.ts';
import type { RunView } from '../../shared/recipes.ts';
import { type Scheme, TERMINAL_COLOURS } from '../../shared/terminal-colours.ts';
import type { Pane } from '../agents/pane.ts';
import type { Services } from '../orchestration/services.ts';
import { createHandlers, type LastingHandlers } from './handlers.ts';
import { type LoadingWindow, loadWindow } from './loading-window.ts';
import { Placement } from './placement.ts';
import { serveRequests } from './requests.ts';
import { settingsHandlers } from './settings.ts';
import { Timelines } from './timelines.ts';
import { Viewers } from './viewers.ts';
import { Workspaces } from './workspaces.ts';

/** A page that crashes this often before it is drawn will not be mended by another try. */
const MOST_RELOADS = 3;

export function currentScheme(): Scheme {
  return nativeTheme.shouldUseDarkColors ? 'dark' : 'light';
}

export class MainWindow {
  readonly #core: Services;
  readonly #appRoot: string;
  readonly #lasting: LastingHandlers;
  readonly #placement: Placement;
  #window: BrowserWindow | undefined;
  /** What waits for the page to be ready; null once it is. */
  #held: (() => void)[] | null = [];

  constructor(core: Services, appRoot: string, lasting: LastingHandlers) {
    this.#core = core;
    this.#appRoot = appRoot;
    this.#lasting = lasting;
    this.#placement = new Placement(core.store);
  }

  get focused(): boolean {
    return this.#window?.isFocused() ?? false;
  }

  /** Comes to the front, and opens first if it is closed. */
  show(loading?: LoadingWindow): BrowserWindow {
    this.#window ??= this.#adopt(loading ?? loadWindow(this.#appRoot));
    if (this.#window.isMinimized()) this.#window.restore();
    this.#window.show();
    return this.#window;
  }

  /** Comes to the front, with the keyboard in this agent's pane. */
  reveal(agent: string): void {
    this.present('agents.reveal', { agent });
  }

  /** Comes to the front, and tells the page as soon as it can listen. */
  readonly present: Push = (name, payload) => {
    this.show();
    if (this.#held) this.#held.push(() => this.push(name, payload));
    else this.push(name, payload);
  };

  /** Tells the page, if there is one. A new page asks for what it has missed. */
  readonly push: Push = (name, payload) => {
    const page = this.#window?.isDestroyed() ? undefined : this.#window?.webContents;
    if (page && !page.isDestroyed() && !page.isCrashed()) page.send(name, payload);
  };

  #adopt({ window, serve }: LoadingWindow): BrowserWindow {
    // The page's own background, so that nothing flashes before it paints.
    window.setBackgroundColor(TERMINAL_COLOURS[currentScheme()].background);
    this.#placement.follow(window);
    this.#connect(window);
    this.#keepLoaded(window);
    serve();
    return window;
  }

  #keepLoaded(window: BrowserWindow): void {
    const page = window.webContents;
    let reloads = 0;
    if (page.isCrashed()) page.reload();
    page.ipc.on('ready', () => {
      reloads = 0;
      for (const tell of this.#held ?? []) tell();
      this.#held = null;
    });
    page.on('render-process-gone', () => {
      this.#held ??= [];
      // Chromium is still clearing up after the crash while this is heard.
      setImmediate(() => {
        if (window.isDestroyed()) return;
        if (reloads++ < MOST_RELOADS) page.reload();
        else window.close();
      });
    });
    window.once('closed', () => {
      this.#window = undefined;
      this.#held = [];
    });
  }

  #connect(window: BrowserWindow): void {
    const { agents, events } = this.#core;
    const page = window.webContents;
    const viewers = new Viewers(this.push);
    const timelines = new Timelines(events, this.push);
    const workspaces = new Workspaces(this.#core, this.push);
    const settings = settingsHandlers(this.#core.settings, window, this.push);
    serveRequests(page, {
      ...this.#lasting,
      ...createHandlers(agents, viewers, timelines, workspaces, settings, window),
    });

    const forgetPage = (): void => {
      viewers.detachAll();
      timelines.leaveAll();
    };
    page.on('did-navigate', forgetPage);
    page.on('render-process-gone', forgetPage);

    const changed = (pane: Pane): void => this.push('agents.changed', pane.view());
    const closed = (pane: Pane): void => this.push('agents.closed', { agent: pane.id });
    const runChanged = (run: RunView): void => this.push('runs.changed', run);
    this.#core.recipes.on('changed', runChanged);
    agents.on('opened', changed).on('changed', changed).on('closed', closed);
    window.once('closed', () => {
      agents.off('opened', changed).off('changed', changed).off('closed', closed);
      this.#core.recipes.off('changed', runChanged);
      workspaces.dispose();
      forgetPage();
    });
  }
}
