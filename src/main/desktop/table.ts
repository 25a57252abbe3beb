/** What only a window can do. The page calls these over the same connection as the core's own table. */
import { writeFile } from 'node:fs/promises';
import { app, clipboard, dialog, shell } from 'electron';
import { z } from 'zod';
import type { Connection } from '../../shared/connection.ts';
import { openableLink } from '../../shared/links.ts';
import { Showing } from '../../shared/notices.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Settings } from '../../shared/settings.ts';
import { expandFolder } from '../agents/environment.ts';
import { Agent, Nothing, using } from '../api/operation.ts';
import type { Table } from '../api/table/index.ts';
import { buildMenu, chooseFromTerminalMenu, TerminalMenuChoice } from './menu.ts';
import type { MainWindow, Signal } from './window.ts';

export type CoreConnection = Connection<Table>;

const { operation, stream } = using<{
  core: CoreConnection;
  settings: { readonly current: Settings };
  window: MainWindow;
}>();

const access = 'operator';

export const WINDOW_TABLE = {
  'window.signals': stream({
    summary: 'What the menus, notifications and the main process ask of the page. The page follows it once it is drawn',
    access,
    input: Nothing,
    item: z.custom<Signal>(),
    open: ({ window }, _, send, { signal }) => window.signalThrough(send, signal),
  }),
  'window.showing': operation({
    summary: 'Say which panes are on screen, and which one the user is working in',
    access,
    input: Showing,
    handle: ({ window }, showing) => window.noteShowing(showing),
  }),
  'menu.show': operation({
    summary: 'Pop up the menu that stands in for a menu bar',
    access,
    input: z.object({ x: z.int(), y: z.int() }),
    handle: ({ settings, window }, at) =>
      void buildMenu(settings.current, window.runCommand).popup({ window: window.native, ...at }),
  }),
  'terminal.menu': operation({
    summary: "Pop up a terminal's context menu, and give the choice. Null when it is dismissed",
    access,
    input: z.object({ link: z.boolean(), selection: z.boolean() }),
    output: TerminalMenuChoice.nullable(),
    handle: (_, { link, selection }) => chooseFromTerminalMenu(link, selection),
  }),
  'clipboard.paste': operation({
    summary: "Paste the clipboard's text, picture or files into whatever has the page's keyboard",
    access,
    input: Nothing,
    handle: ({ window }) => window.native.webContents.paste(),
  }),
  'clipboard.write': operation({
    summary: 'Put text on the clipboard',
    access,
    input: z.object({ text: z.string() }),
    handle: (_, { text }) => clipboard.writeText(text),
  }),
  'links.open': operation({
    summary: "Open a link in the user's browser or mail program",
    access,
    input: z.object({ url: z.string() }),
    handle: async (_, { url }) => {
      const link = openableLink(url);
      if (!link) throw new Refusal('invalid_request', 'Only http, https and mailto links are opened.');
      await shell.openExternal(link).catch((error: Error) => {
        throw new Refusal('unavailable', `The link was not opened: ${error.message}`);
      });
    },
  }),
  'folders.choose': operation({
    summary: 'Ask the user for a folder. Null when the user cancels',
    access,
    input: z.object({ from: z.string() }),
    output: z.string().nullable(),
    handle: async ({ window }, { from }) => {
      const { filePaths } = await dialog.showOpenDialog(window.native, {
        defaultPath: expandFolder(from, {}),
        properties: ['openDirectory', 'createDirectory'],
      });
      return filePaths[0] ?? null;
    },
  }),
  'screen.save': operation({
    summary: 'Write a file that `interlock explain` reads, and give its path. Null when the user cancels',
    access,
    input: Agent,
    output: z.string().nullable(),
    handle: async ({ core, window }, { agent }) => {
      // Taken first, since the screen moves on while the user picks a place.
      const screen = await core.call('agents.screen', { agent });
      const { canceled, filePath } = await dialog.showSaveDialog(window.native, {
        title: 'Save this screen',
        // Another machine must not choose the folder.
        defaultPath: `${screen.provider.replace(/\W/g, '')}-screen.json`,
        filters: [{ name: 'Saved screen', extensions: ['json'] }],
      });
      if (canceled) return null;
      await writeFile(filePath, `${JSON.stringify(screen, null, 2)}\n`, { mode: 0o600 }).catch((error: Error) => {
        throw new Refusal('unavailable', `The screen was not saved: ${error.message}`);
      });
      return filePath;
    },
  }),
  'settings.open': operation({
    summary: "Open the settings file in the user's editor",
    access,
    input: Nothing,
    handle: async ({ core }) => {
      const { path } = await core.call('settings.create', {});
      const failure = await shell.openPath(path);
      if (failure) throw new Refusal('unavailable', `No editor opened ${path}: ${failure}`);
    },
  }),
  'app.quit': operation({ summary: 'Quit', access, input: Nothing, handle: () => app.quit() }),
};

export type WindowTable = typeof WINDOW_TABLE;
