/** An overlay of the user's Kimi home, whose list of plugins has one more. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { peekSettings } from '../hook-setup.ts';
import { OverlayHome } from '../overlay-home.ts';

const PLUGIN_LIST = 'plugins/installed.json';

const FOLDERS = [
  'bin',
  'cache',
  'credentials',
  'file-history',
  'logs',
  'plugins/managed',
  'sessions',
  'user-history',
  'workspace-trust',
];

const PluginList = z.looseObject({ plugins: z.array(z.looseObject({ id: z.string(), root: z.string() })) });
type PluginList = z.infer<typeof PluginList>;
type Plugin = PluginList['plugins'][number];

export function overlayWith(plugin: Plugin, path: string, home: string): OverlayHome {
  /** A home's plugin list without ours, and with no path that leads through the overlay. */
  const listOf = (folder: string, added: Plugin[]): string => {
    const list = pluginsIn(join(folder, PLUGIN_LIST));
    const theirs = list.plugins
      .filter(({ id }) => id !== plugin.id)
      .map((other) => ({ ...other, root: other.root.replace(path, () => home) }));
    return JSON.stringify({ ...list, plugins: [...theirs, ...added] }, null, 2);
  };
  const ours = { ...plugin, source: 'local-path', enabled: true, installedAt: new Date().toISOString() };
  return new OverlayHome(path, home, {
    opened: ['plugins'],
    folders: FOLDERS,
    logs: ['session_index.jsonl'],
    amended: { name: PLUGIN_LIST, content: listOf(home, [ours]), withoutOurs: () => listOf(path, []) },
  });
}

function pluginsIn(file: string): PluginList {
  if (!existsSync(file)) return { version: 1, plugins: [] };
  const list = peekSettings(file, (text) => PluginList.parse(JSON.parse(text)));
  if (!list) throw new Error(`${file} is not a readable list of plugins`);
  return list;
}
