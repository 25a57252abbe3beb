/** What each of the window's requests does. */

import { homedir } from 'node:os';
import { type BrowserWindow, dialog } from 'electron';
import { WINDOW } from '../admission/caller.ts';
import { expandFolder } from '../agents/environment.ts';
import type { Registry } from '../agents/registry.ts';
import type { AgendaHandlers } from './agenda.ts';
import type { AttentionHandlers } from './attention.ts';
import type { PaletteHandlers } from './palette-handlers.ts';
import type { RecipeHandlers } from './recipe-handlers.ts';
import type { Handlers } from './requests.ts';
import { saveScreen } from './save-screen.ts';
import type { SettingsHandlers } from './settings.ts';
import type { TaskHandlers } from './task-handlers.ts';
import { terminalHandlers } from './terminal-handlers.ts';
import type { Timelines } from './timelines.ts';
import type { Viewers } from './viewers.ts';
import type { Workspaces } from './workspaces.ts';

/** Those that are made once, and serve one window after another. */
export type LastingHandlers = AgendaHandlers & AttentionHandlers & PaletteHandlers & TaskHandlers & RecipeHandlers;

export function createHandlers(
  agents: Registry,
  viewers: Viewers,
  timelines: Timelines,
  workspaces: Workspaces,
  settings: SettingsHandlers,
  window: BrowserWindow,
): Omit<Handlers, keyof LastingHandlers> {
  return {
    'agents.list': () => agents.list().map((pane) => pane.view()),
    'agents.close': ({ agent }) => agents.close(agent),
    'profiles.list': () => agents.starter.profiles(),

    // A desktop launcher starts apps in the root folder, where nobody wants an agent.
    'folders.default': () => (process.cwd() === '/' ? homedir() : process.cwd()),
    'folders.choose': async ({ from }) => {
      const { filePaths } = await dialog.showOpenDialog(window, {
        defaultPath: expandFolder(from, {}),
        properties: ['openDirectory', 'createDirectory'],
      });
      return filePaths[0] ?? null;
    },

    'prompts.preview': ({ agent, policy }) => agents.get(agent).verdict(policy),
    'prompts.resume': ({ agent }) => agents.get(agent).resume(WINDOW),
    'prompts.discard': ({ agent }) => agents.get(agent).discard(WINDOW),
    'decisions.answer': ({ decision, option }) => agents.answer(decision, option, WINDOW),

    'screen.save': ({ agent }) => saveScreen(agents.get(agent), window),
    'timeline.follow': ({ viewer, agent }) => timelines.follow(viewer, agents.get(agent).id),
    'timeline.leave': ({ viewer }) => timelines.leave(viewer),

    ...workspaces.handlers,
    ...settings,
    ...terminalHandlers(agents, viewers),
  };
}
