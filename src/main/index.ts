/** The desktop app: the core, with a window and notifications on top. */

import { mkdirSync } from 'node:fs';
import { enableCompileCache, flushCompileCache } from 'node:module';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { app, BaseWindow, dialog, Menu } from 'electron';
import { Refusal } from '../shared/refusal.ts';
import { RUNNING } from './desktop/install.ts';
import { loadWindow } from './desktop/loading-window.ts';
import { defaultDataDir } from './store/data-dir.ts';

/** Long enough to read why the app cannot start. Then it exits by itself, since a script may be waiting. */
const REFUSAL_SHOWN_MS = 10_000;
/** By this long after the page has begun to load, its terminals are drawn, and work that can wait has its turn. */
const SETTLED_MS = 1000;

async function run(): Promise<void> {
  // Not strict, since Chromium's own switches share the command line.
  const { values } = parseArgs({ options: { 'data-dir': { type: 'string' } }, strict: false });
  const dataDir = typeof values['data-dir'] === 'string' ? resolve(values['data-dir']) : defaultDataDir();
  const appRoot = resolve(import.meta.dirname, '../..');

  const userData = join(dataDir, 'window');
  mkdirSync(userData, { recursive: true, mode: 0o700 });
  app.setPath('userData', userData);
  // The lock belongs to the folder set above. Asking for it brings up the window of the app that has it.
  if (!app.requestSingleInstanceLock(RUNNING)) {
    console.log(`Interlock is already running on ${dataDir}, and is showing its window.`);
    return app.exit(0);
  }
  // Electron's default menu takes Ctrl+W, Ctrl+R and more from the terminals.
  Menu.setApplicationMenu(null);
  await app.whenReady();

  // Loading the rest keeps this thread busy, so the page is given its own loading to do first.
  const loading = loadWindow(appRoot);
  await loading.underWay;
  const settled = new Promise<void>((resolve) => setTimeout(resolve, SETTLED_MS));
  enableCompileCache(join(userData, 'compiled'));
  const [{ Host, obeySignals }, { Desktop }, { exitNow }, { FolderInUse }] = await Promise.all([
    import('./host.ts'),
    import('./desktop/desktop.ts'),
    import('./terminal/kernel.ts'),
    import('./store/claim.ts'),
  ]);
  // Written this late, the cache also holds the functions that start-up has called.
  void settled.then(flushCompileCache);
  const desktop = new Desktop(appRoot, loading);
  const host = new Host({
    dataDir,
    appRoot,
    role: 'window',
    settled,
    stepAside: (): void => app.releaseSingleInstanceLock(),
    stepBack(detail: string): void {
      app.requestSingleInstanceLock(RUNNING);
      desktop.complain(`The new version of Interlock did not start, so this one carries on. ${detail}`);
    },
  });
  obeySignals(host);
  // The app goes when its host does, however often a quit is asked for, and whichever windows are open.
  app.on('before-quit', (event) => event.preventDefault()).on('window-all-closed', () => {});
  const ending = await host
    .run(({ router, agents, notices, keeper }) => {
      for (const notice of notices) desktop.complain(notice);
      keeper.failed.on(desktop.complain);
      return desktop.open({ service: router, ownPanes: () => agents.list() }, host);
    })
    .catch(async (error) => {
      const { showServed } = await import('./desktop/attached.ts');
      if (error instanceof FolderInUse && (await showServed(desktop, dataDir))) return null;
      throw error;
    });
  if (ending && ending.kind !== 'stopped') {
    app.releaseSingleInstanceLock();
    app.once('quit', () => exitNow(0));
  }
  app.exit(0);
}

/** An app that was started from a launcher has no terminal to say it in. */
async function refuseToStart(error: unknown): Promise<void> {
  console.error(error instanceof Refusal ? `interlock: ${error.message}` : error);
  await app.whenReady();
  setTimeout(() => app.exit(1), REFUSAL_SHOWN_MS);
  const detail = error instanceof Error ? error.message : String(error);
  const box = { type: 'error', message: 'Interlock cannot start', detail } as const;
  // On macOS a message box with no window behind it stops the process, and the timer with it.
  if (process.platform === 'darwin') await dialog.showMessageBox(new BaseWindow({ title: 'Interlock' }), box);
  else await dialog.showMessageBox(box);
  app.exit(1);
}

run().catch(refuseToStart);
