/** The desktop app: the core, with a window and notifications on top. */

import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { app, dialog } from 'electron';
import { Refusal } from '../shared/refusal.ts';
import { startCore } from './core.ts';
import { createAgendaHandlers, pushAgendaChanges } from './desktop/agenda.ts';
import { Attention } from './desktop/attention.ts';
import { Life } from './desktop/life.ts';
import { installMenu } from './desktop/menu.ts';
import { Notifications } from './desktop/notifications.ts';
import { createPaletteHandlers } from './desktop/palette-handlers.ts';
import { recipeHandlers } from './desktop/recipe-handlers.ts';
import { applySettings } from './desktop/settings.ts';
import { createTaskHandlers } from './desktop/task-handlers.ts';
import { currentScheme, MainWindow } from './desktop/window.ts';
import { defaultDataDir } from './store/data-dir.ts';
import { followScheme } from './terminal/colours.ts';

/** Long enough to read why the app cannot start. Then it exits by itself, since a script may be waiting. */
const REFUSAL_SHOWN_MS = 10_000;

async function run(): Promise<void> {
  // Not strict, since Chromium's own switches share the command line.
  const { values } = parseArgs({ options: { 'data-dir': { type: 'string' } }, strict: false });
  const dataDir = typeof values['data-dir'] === 'string' ? resolve(values['data-dir']) : defaultDataDir();
  const appRoot = resolve(import.meta.dirname, '../..');

  const userData = join(dataDir, 'window');
  mkdirSync(userData, { recursive: true, mode: 0o700 });
  app.setPath('userData', userData);
  // The lock belongs to the folder set above. Asking for it brings up the window of the app that has it.
  if (!app.requestSingleInstanceLock()) {
    console.log(`Interlock is already running on ${dataDir}, and is showing its window.`);
    return app.exit(0);
  }
  installMenu();
  await app.whenReady();
  followScheme(currentScheme);

  const core = await startCore({ dataDir, appRoot });
  const attention = new Attention(core.agents, core.events);
  const window = new MainWindow(core, appRoot, {
    ...attention.handlers,
    ...createPaletteHandlers(core),
    ...createTaskHandlers(core.tasks),
    ...recipeHandlers(core.recipes),
    ...createAgendaHandlers(core),
  });
  const notifications = new Notifications(core.settings, (agent) => window.reveal(agent));
  attention.on('notices', (notices) => notifications.match(notices));
  attention.on('unread', (agents) => window.push('attention.unread', { agents }));
  pushAgendaChanges(core, (name, payload) => window.push(name, payload));
  core.tasks.on('changed', (task) => window.push('tasks.changed', task));
  new Life(core.agents, window);
  applySettings(core.settings, (command) => window.present('commands.run', { command }));
  window.show();
  if (core.store.notice) window.present('app.problem', { message: core.store.notice });

  // Quitting waits for the panes' processes to end, however often it is asked for.
  app.on('will-quit', (event) => event.preventDefault());
  app.once('will-quit', () => {
    attention.dispose();
    notifications.dispose();
    core.close().then(() => app.exit(0), fail);
  });
}

function report(error: unknown): void {
  console.error(error instanceof Refusal ? `interlock: ${error.message}` : error);
}

function fail(error: unknown): void {
  report(error);
  app.exit(1);
}

/** An app that was started from a launcher has no terminal to say it in. */
async function refuseToStart(error: unknown): Promise<void> {
  report(error);
  await app.whenReady();
  setTimeout(() => app.exit(1), REFUSAL_SHOWN_MS);
  await dialog.showMessageBox({
    type: 'error',
    message: 'Interlock cannot start',
    detail: error instanceof Error ? error.message : String(error),
  });
  app.exit(1);
}

run().catch(refuseToStart);
