/** A window that is not shown yet. Its page loads while the core starts, and holds its requests until it is served. */
import { join } from 'node:path';
import { BrowserWindow, type WebContents } from 'electron';

const FIRST_SIZE = { width: 1280, height: 800 };
/** A page that fails to start must not keep the core from starting. */
const LONGEST_HEAD_START_MS = 1000;

export interface LoadingWindow {
  readonly window: BrowserWindow;
  /** The page has asked for its files, and can go on loading while the main process is busy. */
  readonly underWay: Promise<void>;
  /** Lets the page's requests through. */
  serve(): void;
}

export function loadWindow(appRoot: string): LoadingWindow {
  const window = new BrowserWindow({
    title: 'Interlock',
    icon: join(appRoot, 'resources/icon.png'),
    show: false,
    ...FIRST_SIZE,
    minWidth: 640,
    minHeight: 480,
    webPreferences: {
      preload: join(appRoot, 'out/preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      // The spell checker downloads its dictionaries.
      spellcheck: false,
      // A throttled page would fall behind its terminals, and lose its place in their scrollback.
      backgroundThrottling: false,
    },
  });
  confine(window.webContents);
  const [underWay, served] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  setTimeout(underWay.resolve, LONGEST_HEAD_START_MS).unref();
  window.webContents.ipc.handle('connect', () => {
    underWay.resolve();
    return served.promise;
  });
  void window.loadFile(join(appRoot, 'out/renderer/index.html'));
  return { window, underWay: underWay.promise, serve: served.resolve };
}

function confine(page: WebContents): void {
  page.on('will-frame-navigate', (event) => event.preventDefault());
  // A move to about:blank cannot be stopped, only undone.
  page.once('did-navigate', (_event, home) => {
    page.on(
      'did-navigate',
      (_event, url) => url !== home && setImmediate(() => page.isDestroyed() || page.loadURL(home)),
    );
  });
  page.setWindowOpenHandler(() => ({ action: 'deny' }));
  page.session.setPermissionRequestHandler((_page, _permission, grant) => grant(false));
  page.session.setPermissionCheckHandler(() => false);
}
