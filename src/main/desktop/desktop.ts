/** Puts the window, its notifications and its menus on top of a running core. */
import type { CommandId } from '../../shared/commands.ts';
import type { Services } from '../orchestration/services.ts';
import { followScheme } from '../terminal/colours.ts';
import { Attention } from './attention.ts';
import { Branches } from './branches.ts';
import { agendaHandlers } from './handlers/agenda.ts';
import { agentHandlers } from './handlers/agents.ts';
import { appHandlers } from './handlers/app.ts';
import { inspectorHandlers } from './handlers/inspector.ts';
import { paletteHandlers } from './handlers/palette.ts';
import { recipeHandlers } from './handlers/recipes.ts';
import { taskHandlers } from './handlers/tasks.ts';
import { terminalHandlers } from './handlers/terminal.ts';
import { workspaceHandlers } from './handlers/workspaces.ts';
import { closeLeftShells } from './left-shells.ts';
import { Life } from './life.ts';
import type { LoadingWindow } from './loading-window.ts';
import { Notifications } from './notifications.ts';
import { pushChanges } from './pushes.ts';
import { type Handlers, serveRequests } from './requests.ts';
import { applySettings } from './settings.ts';
import { Timelines } from './timelines.ts';
import { Viewers } from './viewers.ts';
import { currentScheme, MainWindow } from './window.ts';

/** Call before a pane opens, since its program may ask for the colours at once. */
export function followSystemScheme(): void {
  followScheme(currentScheme);
}

/** Returns the way to let go of the core, before it closes. */
export function openDesktop(core: Services, appRoot: string, loading: LoadingWindow): () => void {
  const window = new MainWindow(core.store, appRoot);
  const run = (command: CommandId): void => window.present('commands.run', { command });

  const attention = new Attention(core.agents, core.events);
  const notifications = new Notifications(core.settings, (agent) => window.present('agents.reveal', { agent }));
  attention.on('notices', (notices) => notifications.match(notices));
  attention.on('unread', (agents) => window.push('attention.unread', { agents }));

  const viewers = new Viewers(window.push);
  const timelines = new Timelines(core.events, window.push);
  const branches = new Branches(core.git, window.push);
  window.on('pageGone', () => {
    viewers.detachAll();
    timelines.leaveAll();
    branches.follow([]);
  });

  const handlers: Handlers = {
    ...agendaHandlers(core),
    ...agentHandlers(core),
    ...appHandlers(core.settings, run),
    ...attention.handlers,
    ...inspectorHandlers(core.agents, timelines),
    ...paletteHandlers(core),
    ...recipeHandlers(core.recipes),
    ...taskHandlers(core.tasks),
    ...terminalHandlers(core.agents, viewers),
    ...workspaceHandlers(core.store, branches),
  };
  window.on('opened', (opened) => serveRequests(opened, handlers));
  pushChanges(core, window.push);
  const keepShells = closeLeftShells(core.agents, window.push);

  new Life(core.agents, window);
  applySettings(core.settings, run);
  window.show(loading);
  if (core.store.notice) window.present('app.problem', { message: core.store.notice });

  return () => {
    keepShells();
    attention.dispose();
    notifications.dispose();
  };
}
