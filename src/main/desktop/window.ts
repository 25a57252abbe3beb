/** The window: a sandboxed page that can go nowhere else. It holds no state that the core needs, so it may come and go. */

import { BrowserWindow, nativeTheme } from 'electron';
import type { CommandId } from '../../shared/commands.ts';
import type { Showing } from '../../shared/notices.ts';
import { type Scheme, TERMINAL_COLOURS } from '../../shared/terminal-colours.ts';
import type { Service } from '../api/operation.ts';
import { Session } from '../api/session.ts';
import { WINDOW } from '../rights/caller.ts';
import { type LoadingWindow, loadWindow } from './loading-window.ts';
import type { Placement } from './placement.ts';

/** A page that crashes this often before it is drawn will not be mended by another try. */
const MOST_RELOADS = 3;
/** A window can stay closed for days. */
const MOST_HELD = 20;

export function currentScheme(): Scheme {
  return nativeTheme.shouldUseDarkColors ? 'dark' : 'light';
}

/** What the page is asked to do from outside it. */
export type Signal =
  /** The user chose it in a native menu. */
  | { kind: 'command'; command: CommandId }
  | { kind: 'reveal'; agent: string }
  /** What happened while there was no window. */
  | { kind: 'news'; message: string }
  /** Something went wrong outside the page. */
  | { kind: 'problem'; message: string };

export class MainWindow {
  readonly #appRoot: string;
  readonly #placement: Placement;
  readonly #watch: (showing: Showing) => void;
  readonly #serviceForPage: () => Service;
  #window: BrowserWindow | undefined;
  /** The way to the page, once it is drawn. Until then, signals wait in `#held`. */
  #signal: ((signal: Signal) => void) | undefined;
  readonly #held: Signal[] = [];
  #showing: Showing = { agents: [] };
  /** Since a page was last drawn. */
  #crashes = 0;

  constructor(appRoot: string, placement: Placement, watch: (showing: Showing) => void, serviceForPage: () => Service) {
    this.#appRoot = appRoot;
    this.#placement = placement;
    this.#watch = watch;
    this.#serviceForPage = serviceForPage;
  }

  /** Electron's own window, for a dialog or a menu to belong to. */
  get native(): BrowserWindow {
    return this.#window ?? this.show();
  }

  /** Comes to the front, and opens first if it is closed. */
  show(loading?: LoadingWindow): BrowserWindow {
    this.#window ??= this.#adopt(loading ?? loadWindow(this.#appRoot));
    if (this.#window.isMinimized()) this.#window.restore();
    this.#window.show();
    return this.#window;
  }

  close(): void {
    this.#window?.close();
  }

  /** Comes to the front, and tells the page as soon as it can listen. */
  present(signal: Signal): void {
    this.show();
    this.tell(signal);
  }

  /** Tells the page as soon as there is one, and leaves the window where it is. */
  tell(signal: Signal): void {
    if (this.#signal) this.#signal(signal);
    else if (this.#held.push(signal) > MOST_HELD) this.#held.shift();
  }

  readonly runCommand = (command: CommandId): void => this.present({ kind: 'command', command });

  /** The page is drawn, and listens until it goes. */
  signalThrough(send: (signal: Signal) => void, gone: AbortSignal): void {
    this.#crashes = 0;
    this.#signal = send;
    for (const signal of this.#held.splice(0)) send(signal);
    gone.addEventListener('abort', () => {
      this.#signal = undefined;
    });
  }

  /** The panes on screen count as looked at only while the window has the focus. */
  noteShowing(showing = this.#showing): void {
    this.#showing = showing;
    this.#watch(BrowserWindow.getFocusedWindow() ? showing : { agents: [] });
  }

  #adopt({ window, serve }: LoadingWindow): BrowserWindow {
    // The page's own background, so that nothing flashes before it paints.
    window.setBackgroundColor(TERMINAL_COLOURS[currentScheme()].background);
    this.#placement.follow(window);
    this.#connect(window);
    this.#reloadAfterCrashes(window);
    window.on('focus', () => this.noteShowing()).on('blur', () => this.noteShowing());
    window.once('closed', () => {
      this.#window = undefined;
      this.#held.length = 0;
      this.#crashes = 0;
      this.noteShowing({ agents: [] });
    });
    serve();
    return window;
  }

  /** Only the page itself is heard. What it was following ends when it is closed, reloads or crashes. */
  #connect(window: BrowserWindow): void {
    const page = window.webContents;
    const session = new Session(this.#serviceForPage(), WINDOW, (message) => {
      if (!page.isDestroyed() && !page.isCrashed()) page.send('message', message);
    });
    page.ipc.on('message', ({ senderFrame }, message) => senderFrame === page.mainFrame && session.receive(message));
    page.on('did-navigate', () => session.close()).on('render-process-gone', () => session.close());
    window.once('closed', () => session.close());
  }

  #reloadAfterCrashes(window: BrowserWindow): void {
    const page = window.webContents;
    if (page.isCrashed()) page.reload();
    page.on('render-process-gone', () => {
      // Chromium is still clearing up after the crash while this is heard.
      setImmediate(() => {
        if (window.isDestroyed()) return;
        if (this.#crashes++ < MOST_RELOADS) page.reload();
        else window.close();
      });
    });
  }
}
