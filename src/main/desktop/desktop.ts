/** Puts the window, its notifications and its menus on top of a running core. */
import type { Services } from '../orchestration/services.ts';
import { followScheme } from '../terminal/colours.ts';
import { createAgendaHandlers, pushAgendaChanges } from './agenda.ts';
import { Attention } from './attention.ts';
import { Life } from './life.ts';
import type { LoadingWindow } from './loading-window.ts';
import { Notifications } from './notifications.ts';
import { createPaletteHandlers } from './palette-handlers.ts';
import { recipeHandlers } from './recipe-handlers.ts';
import { applySettings } from './settings.ts';
import { createTaskHandlers } from './task-handlers.ts';
import { currentScheme, MainWindow } from './window.ts';

/** Call before a pane opens, since its program may ask for the colours at once. */
export function followSystemScheme(): void {
  followScheme(currentScheme);
}

/** Returns the way to stop notifying. */
export function openDesktop(core: Services, appRoot: string, loading: LoadingWindow): () => void {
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
  window.show(loading);
  if (core.store.notice) window.present('app.problem', { message: core.store.notice });

  return () => {
    attention.dispose();
    notifications.dispose();
  };
}
