/** What the settings change outside the page: the theme and the menu bar. */
import { Menu, nativeTheme } from 'electron';
import type { CommandId } from '../../shared/commands.ts';
import type { SettingsFile } from '../settings/file.ts';
import { buildMenu } from './menu.ts';

/** Applies the settings now, and for as long as the file is followed. Call before the window opens, so that it never flashes. */
export function applySettings(settings: SettingsFile, run: (command: CommandId) => void): void {
  const apply = (): void => {
    nativeTheme.themeSource = settings.current.theme;
    // A menu bar on Linux would take Alt and F10 from the terminals, so there the menu pops up when asked for.
    if (process.platform === 'darwin') Menu.setApplicationMenu(buildMenu(settings.current, run));
  };
  apply();
  settings.on('changed', apply);
}
