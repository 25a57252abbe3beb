/** The window: a sandboxed page that can go nowhere else. It holds no state that the core needs, so it may come and go. */

import { EventEmitter } from 'node:events';
import { type BrowserWindow, nativeTheme } from 'electron';
import type { Push } from '../../shared/ipc.ts';
import { type Scheme, TERMINAL_COLOURS } from '../../shared/terminal-colours.ts';
import type { Store } from '../store/store.ts';
import { type LoadingWindow, loadWindow } from './loading-window.ts';
import { Placement } from './placement.ts';

/** A page that crashes this often before it is drawn will not be mended by another try. */
const MOST_RELOADS = 3;

export function currentScheme(): Scheme {
  return nativeTheme.shouldUseDarkColors ? 'dark' : 'light';
}

interface WindowEvents {
  /** Its page's requests are let through as soon as this has been heard. */
  opened: [window: BrowserWindow];
  /** The page was closed, reloaded or crashed, so whatever it followed is of no more use. */
  pageGone: [];
}

export class MainWindow extends EventEmitter<WindowEvents> {
  readonly #appRoot: string;
  readonly #placement: Placement;
  #window: BrowserWindow | undefined;
  /** What waits for the page to be ready; null once it is. */
  #held: (() => void)[] | null = [];

  constructor(store: Store, appRoot: string) {
    super();
    this.#appRoot = appRoot;
    this.#placement = new Placement(store);
  }

  /** Comes to the front, and opens first if it is closed. */
  show(loading?: LoadingWindow): BrowserWindow {
    this.#window ??= this.#adopt(loading ?? loadWindow(this.#appRoot));
    if (this.#window.isMinimized()) this.#window.restore();
    this.#window.show();
    return this.#window;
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
    this.#keepLoaded(window);
    this.emit('opened', window);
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
    page.on('did-navigate', () => this.emit('pageGone'));
    page.on('render-process-gone', () => {
      this.emit('pageGone');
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
      this.emit('pageGone');
    });
  }
}
