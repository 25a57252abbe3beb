/** What each of the window's requests does. */
import { homedir } from 'node:os';
import { type BrowserWindow, dialog } from 'electron';
import { WINDOW } from '../admission/caller.ts';
import type { Registry } from '../agents/registry.ts';
import type { Handlers } from './requests.ts';
import { saveScreen } from './save-screen.ts';
import type { Timelines } from './timelines.ts';
import type { Viewers } from './viewers.ts';

export function createHandlers(
  agents: Registry,
  viewers: Viewers,
  timelines: Timelines,
  window: BrowserWindow,
): Handlers {
  return {
    'agents.list': () => agents.list().map((pane) => pane.view()),
    'agents.start': async (spec) => (await agents.start(spec)).view(),
    'agents.close': ({ agent }) => agents.close(agent),
    'profiles.list': () => agents.starter.profiles(),

    // A desktop launcher starts apps in the root folder, where nobody wants an agent.
    'folders.default': () => (process.cwd() === '/' ? homedir() : process.cwd()),
    'folders.choose': async ({ from }) => {
      const { filePaths } = await dialog.showOpenDialog(window, {
        defaultPath: from,
        properties: ['openDirectory', 'createDirectory'],
      });
      return filePaths[0] ?? null;
    },

    'prompts.preview': ({ agent, policy }) => agents.get(agent).verdict(policy),
    'prompts.send': ({ agent, ...request }) => agents.get(agent).prompt(request, WINDOW),
    'prompts.resume': ({ agent }) => agents.get(agent).resume(WINDOW),
    'prompts.discard': ({ agent }) => agents.get(agent).discard(WINDOW),
    'decisions.answer': ({ decision, option }) => agents.answer(decision, option, WINDOW),

    'screen.save': ({ agent }) => saveScreen(agents.get(agent), window),
    'timeline.follow': ({ viewer, agent }) => timelines.follow(viewer, agents.get(agent).id),
    'timeline.leave': ({ viewer }) => timelines.leave(viewer),

    'terminal.attach': ({ viewer, agent, cols, rows }) => {
      const { terminal } = agents.get(agent);
      terminal.resize(cols, rows);
      viewers.attach(viewer, terminal);
    },
    'terminal.shown': ({ viewer, bytes }) => viewers.shown(viewer, bytes),
    'terminal.detach': ({ viewer }) => viewers.detach(viewer),
    'terminal.resize': ({ agent, cols, rows }) => agents.get(agent).terminal.resize(cols, rows),
    'terminal.type': ({ agent, data }) => agents.get(agent).terminal.type(data),
  };
}
