/** pi as people set it up: extensions that ask before a tool runs, and their own keys. It has no vim mode or sandbox. */
import { join } from 'node:path';
import { type Place, put, type SetUp } from '../homes.ts';

const fileOf = ({ home }: Place, name: string) => join(home, '.pi/agent', name);

/** Installed extensions run in the order of their names, and after Interlock's. */
export function withPreToolHook(setUp: SetUp, place: Place, command: string): SetUp {
  const hook = `async () => void (await pi.exec('sh', ['-c', ${JSON.stringify(command)}]))`;
  put(fileOf(place, 'extensions/a-hook.js'), `export default (pi) => pi.on('tool_call', ${hook});`);
  return setUp;
}

export function heavyUser(setUp: SetUp, place: Place): SetUp {
  put(
    fileOf(place, 'extensions/refuse.js'),
    `export default (pi) => {
      pi.on('session_start', (_, { ui }) => ui.setWorkingVisible(false));
      pi.on('input', ({ text }, { ui }) => {
        if (!text.includes('FORBIDDEN')) return;
        ui.notify('Not on my watch', 'warning');
        return { action: 'handled' };
      });
    };`,
  );
  const keys = {
    'tui.input.submit': 'ctrl+s',
    'tui.input.newLine': ['enter', 'alt+enter'],
    'app.message.followUp': 'ctrl+q',
    'app.interrupt': 'f8',
  };
  put(fileOf(place, 'keybindings.json'), JSON.stringify(keys));
  const settings = { theme: 'light', tuiMode: 'regular', editorPaddingX: 2, retry: { enabled: false } };
  put(fileOf(place, 'settings.json'), JSON.stringify(settings));
  return withPreToolHook(setUp, place, 'sleep 1');
}
