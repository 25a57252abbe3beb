/** The settings on the desktop: the theme, the menus, and what the window may ask about them. */
import { app, type BrowserWindow, Menu, nativeTheme, shell } from 'electron';
import type { CommandId } from '../../shared/commands.ts';
import type { Push } from '../../shared/ipc.ts';
import { Keymap } from '../../shared/keymap.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { SettingsFile } from '../settings/file.ts';
import { buildMenu } from './menu.ts';
import type { Handlers } from './requests.ts';

export type SettingsHandlers = Pick<Handlers, Extract<keyof Handlers, `settings.${string}`> | 'menu.show' | 'app.quit'>;

/** Applies the settings now, and for as long as the file is followed. Call before the window opens, so that it never flashes. */
export function applySettings(settings: SettingsFile, run: (command: CommandId) => void): void {
  const apply = (): void => {
    nativeTheme.themeSource = settings.current.theme;
    // A menu bar on Linux would take Alt and F10 from the terminals, so there the menu pops up when asked for.
    if (process.platform === 'darwin') Menu.setApplicationMenu(menuFor(settings, run));
  };
  apply();
  settings.on('changed', apply);
}

/** Also tells this window of every change, until it closes. */
export function settingsHandlers(settings: SettingsFile, window: BrowserWindow, push: Push): SettingsHandlers {
  const changed = (): void => push('settings.changed', settings.view);
  settings.on('changed', changed);
  window.once('closed', () => settings.off('changed', changed));

  return {
    'settings.get': () => settings.view,
    'settings.theme': ({ theme }) => settings.set('theme', theme),
    'settings.open': async () => {
      settings.create();
      const failure = await shell.openPath(settings.path);
      if (failure) throw new Refusal('unavailable', `No editor opened ${settings.path}: ${failure}`);
    },
    'menu.show': (at) => menuFor(settings, (command) => push('commands.run', { command })).popup({ window, ...at }),
    'app.quit': () => app.quit(),
  };
}

function menuFor(settings: SettingsFile, run: (command: CommandId) => void): Menu {
  return buildMenu(new Keymap(settings.current.keys, process.platform), run);
}
