/**
 * A Kimi home made of links into the user's own, with one more plugin. Kimi saves a file by renaming a new one over
 * it, which replaces our link, so such files are copied back as they appear: a crash of ours loses no login.
 */
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { peekSettings, writeJson } from '../hook-setup.ts';

const PLUGINS = 'plugins';
const PLUGIN_LIST = join(PLUGINS, 'installed.json');

/** Made in the user's home beforehand, so that Kimi writes straight into them. */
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

/** Every pane appends to this file, so it is linked even before it exists. */
const SESSION_INDEX = 'session_index.jsonl';

const TRANSIENT = /\.(tmp|lock)\b/;

const PluginList = z.looseObject({ plugins: z.array(z.looseObject({ id: z.string(), root: z.string() })) });
type PluginList = z.infer<typeof PluginList>;
type Plugin = PluginList['plugins'][number];

export class OverlayHome {
  readonly #path: string;
  readonly #home: string;
  readonly #plugin: Plugin;
  readonly #watchers: fs.FSWatcher[];
  /** The version of each file that the user's home already has. An older one must not undo a change made there. */
  readonly #saved = new Map<string, string>();

  constructor(path: string, home: string, plugin: Plugin) {
    this.#path = path;
    this.#home = home;
    this.#plugin = plugin;
    const list = this.#userPlugins(home);
    for (const folder of FOLDERS) fs.mkdirSync(join(home, folder), { recursive: true, mode: 0o700 });
    fs.mkdirSync(join(path, PLUGINS), { recursive: true });
    for (const name of new Set([...entriesOf(home), SESSION_INDEX])) {
      if (name !== PLUGIN_LIST) fs.symlinkSync(join(home, name), join(path, name));
    }
    const ours = { ...plugin, source: 'local-path', enabled: true, installedAt: new Date().toISOString() };
    writeJson(join(path, PLUGIN_LIST), { ...list, plugins: [...list.plugins, ours] });
    this.#saved.set(PLUGIN_LIST, versionOf(fs.statSync(join(path, PLUGIN_LIST))));
    this.#watchers = [path, join(path, PLUGINS)].map((folder) =>
      // A failure here only puts the copy off until `close`, which reports it.
      fs.watch(folder, { persistent: false }, () => this.#saveAll((entry) => entry.isFile())).on('error', () => {}),
    );
  }

  close(): void {
    for (const watcher of this.#watchers) watcher.close();
    const errors = this.#saveAll((entry) => entry.isFile() || entry.isDirectory());
    if (errors.length > 0) throw new AggregateError(errors, `Kimi Code's changes could not be saved to ${this.#home}`);
  }

  /** One entry's failure does not keep the others from being saved. */
  #saveAll(wanted: (entry: fs.Stats) => boolean): unknown[] {
    const names = fs.existsSync(join(this.#path, PLUGINS)) ? entriesOf(this.#path) : [];
    return names.flatMap((name) => {
      try {
        const entry = fs.lstatSync(join(this.#path, name));
        if (wanted(entry) && this.#saved.get(name) !== versionOf(entry)) this.#save(name, entry);
        return [];
      } catch (error) {
        return [error];
      }
    });
  }

  #save(name: string, entry: fs.Stats): void {
    const [from, to] = [join(this.#path, name), join(this.#home, name)];
    if (entry.isDirectory()) fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true });
    else if (name === PLUGIN_LIST) replace(to, JSON.stringify(this.#userPlugins(this.#path), null, 2), entry.mode);
    else replace(to, fs.readFileSync(from), entry.mode);
    this.#saved.set(name, versionOf(entry));
  }

  /** A home's plugin list without ours, and with no path that leads through the overlay. */
  #userPlugins(home: string): PluginList {
    const file = join(home, PLUGIN_LIST);
    if (!fs.existsSync(file)) return { version: 1, plugins: [] };
    const list = peekSettings(file, (text) => PluginList.parse(JSON.parse(text)));
    if (!list) throw new Error(`${file} is not a readable list of plugins`);
    const plugins = list.plugins
      .filter(({ id }) => id !== this.#plugin.id)
      .map((plugin) => ({ ...plugin, root: plugin.root.replace(this.#path, () => this.#home) }));
    return { ...list, plugins };
  }
}

/** A home's entries, with those of its plugin folder in place of that folder. */
function entriesOf(home: string): string[] {
  const inPlugins = fs.readdirSync(join(home, PLUGINS)).map((name) => join(PLUGINS, name));
  return [...fs.readdirSync(home), ...inPlugins].filter((name) => name !== PLUGINS && !TRANSIENT.test(basename(name)));
}

function versionOf({ ino, mtimeMs, size }: fs.Stats): string {
  return `${ino}:${mtimeMs}:${size}`;
}

/** Replaces a file in one step. A link of the user's, as into a dotfiles folder, stays a link. */
function replace(file: string, content: string | Buffer, mode: number): void {
  const target = fs.existsSync(file) ? fs.realpathSync(file) : file;
  const draft = `${target}.tmp.${process.pid}`;
  fs.writeFileSync(draft, content, { mode });
  fs.renameSync(draft, target);
}
