/** What the window asks for on behalf of its terminals. */
import { clipboard, shell } from 'electron';
import { openableLink } from '../../../shared/links.ts';
import { Refusal } from '../../../shared/refusal.ts';
import type { Registry } from '../../agents/registry.ts';
import type { HandlersOf } from '../requests.ts';
import { chooseFromMenu } from '../terminal-menu.ts';
import type { Viewers } from '../viewers.ts';

export function terminalHandlers(agents: Registry, viewers: Viewers): HandlersOf<'terminal' | 'clipboard' | 'links'> {
  return {
    'terminal.attach': ({ viewer, agent, cols, rows }) =>
      viewers.attach(viewer, agents.get(agent).terminal).show(cols, rows),
    'terminal.shown': ({ viewer }) => viewers.find(viewer)?.acknowledge(),
    'terminal.hide': ({ viewer }) => viewers.find(viewer)?.hide(),
    'terminal.detach': ({ viewer }) => viewers.detach(viewer),
    'terminal.resize': ({ agent, cols, rows }) => agents.get(agent).terminal.resize(cols, rows),
    'terminal.type': ({ agent, data }) => agents.get(agent).terminal.type(data),
    'terminal.newline': ({ agent }) => agents.get(agent).typeNewline(),
    'terminal.clear': ({ agent }) => agents.get(agent).terminal.clear(),
    'terminal.menu': chooseFromMenu,

    'clipboard.read': () => clipboard.readText(),
    'clipboard.write': ({ text }) => clipboard.writeText(text),

    'links.open': async ({ url }) => {
      const link = openableLink(url);
      if (!link) throw new Refusal('forbidden', 'Only http, https and mailto links are opened.');
      await shell.openExternal(link).catch((error: Error) => {
        throw new Refusal('unavailable', `The link was not opened: ${error.message}`);
      });
    },
  };
}
