/** The settings, the menu that stands in for a menu bar, and quitting. */
import { app, shell } from 'electron';
import type { CommandId } from '../../../shared/commands.ts';
import { Refusal } from '../../../shared/refusal.ts';
import type { SettingsFile } from '../../settings/file.ts';
import { buildMenu } from '../menu.ts';
import type { HandlersOf } from '../requests.ts';

export function appHandlers(
  settings: SettingsFile,
  run: (command: CommandId) => void,
): HandlersOf<'settings' | 'menu' | 'app'> {
  return {
    'settings.get': () => settings.view,
    'settings.theme': ({ theme }) => settings.set('theme', theme),
    'settings.open': async () => {
      settings.create();
      const failure = await shell.openPath(settings.path);
      if (failure) throw new Refusal('unavailable', `No editor opened ${settings.path}: ${failure}`);
    },
    // Whatever its types say, `popup` returns an object, which cannot be sent to the page.
    'menu.show': (at, window) => void buildMenu(settings.current, run).popup({ window, ...at }),
    'app.quit': () => app.quit(),
  };
}
