/** The desktop app: the core, with a window and notifications on top. */
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { app } from 'electron';
import { Refusal } from '../shared/refusal.ts';
import { startCore } from './core.ts';
import { installMenu } from './desktop/menu.ts';
import { Notifications } from './desktop/notifications.ts';
import { MainWindow } from './desktop/window.ts';
import { defaultDataDir } from './store/data-dir.ts';

async function run(): Promise<void> {
  // Not strict, since Chromium's own switches share the command line.
  const { values } = parseArgs({ options: { 'data-dir': { type: 'string' } }, strict: false });
  const dataDir = typeof values['data-dir'] === 'string' ? resolve(values['data-dir']) : defaultDataDir();
  const appRoot = resolve(import.meta.dirname, '../..');

  const userData = join(dataDir, 'window');
  mkdirSync(userData, { recursive: true, mode: 0o700 });
  app.setPath('userData', userData);
  installMenu();
  await app.whenReady();

  const core = await startCore({ dataDir, appRoot });
  const window = new MainWindow(core.agents, core.events, appRoot);
  const notifications = new Notifications(core.events, (agent) => window.reveal(agent));

  // Quitting waits for the panes' processes to end, however often it is asked for.
  app.on('will-quit', (event) => event.preventDefault());
  app.once('will-quit', () => {
    notifications.dispose();
    core.close().then(() => app.exit(0), fail);
  });
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => app.quit());
}

function fail(error: unknown): void {
  console.error(error instanceof Refusal ? `interlock: ${error.message}` : error);
  app.exit(1);
}

run().catch(fail);
