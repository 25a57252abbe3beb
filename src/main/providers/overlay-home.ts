/**
 * A home for one run, made of links into the user's own, for an agent that takes hooks from nowhere else. Agents save a
 * file by renaming a new one over it, which replaces our link, so such files are copied back as they appear: a crash
 * of ours loses no login.
 */
import * as fs from 'node:fs';
import { basename, join } from 'node:path';

const TRANSIENT = /\.(tmp|lock)\b/;

/** Every name is relative to the home. */
export interface Layout {
  /** Real folders of links, so that there is room in them for something of ours. Parents come first. */
  readonly opened: readonly string[];
  /** Made in the user's home beforehand, so that the agent writes straight into them. */
  readonly folders: readonly string[];
  /** Files that every pane appends to, which are linked even before they exist. */
  readonly logs?: readonly string[];
  /** A file with something of ours added, and what the user gets in its place once the agent has changed it. */
  readonly amended?: { readonly name: string; readonly content: string; withoutOurs(): string };
}

export class OverlayHome {
  readonly #path: string;
  readonly #home: string;
  readonly #layout: Layout;
  readonly #opened: readonly string[];
  readonly #watchers: fs.FSWatcher[];
  /** The version of each file that the user's home already has. An older one must not undo a change made there. */
  readonly #saved = new Map<string, string>();

  constructor(path: string, home: string, layout: Layout) {
    const { opened, folders, logs = [], amended } = layout;
    this.#path = path;
    this.#home = home;
    this.#layout = layout;
    this.#opened = ['', ...opened];
    for (const folder of [...opened, ...folders]) fs.mkdirSync(join(home, folder), { recursive: true, mode: 0o700 });
    for (const folder of this.#opened) fs.mkdirSync(join(path, folder), { recursive: true });
    for (const name of new Set([...this.#entriesOf(home), ...logs])) {
      if (name !== amended?.name) fs.symlinkSync(join(home, name), join(path, name));
    }
    if (amended) {
      fs.writeFileSync(join(path, amended.name), amended.content);
      this.#saved.set(amended.name, versionOf(fs.statSync(join(path, amended.name))));
    }
    this.#watchers = this.#opened.map((folder) =>
      // A failure here only puts the copy off until `close`, which reports it.
      fs
        .watch(join(path, folder), { persistent: false }, () => this.#saveAll((entry) => entry.isFile()))
        .on('error', () => {}),
    );
  }

  close(): void {
    for (const watcher of this.#watchers) watcher.close();
    const errors = this.#saveAll((entry) => entry.isFile() || entry.isDirectory());
    if (errors.length > 0) throw new AggregateError(errors, `The agent's changes could not be saved to ${this.#home}`);
  }

  /** One entry's failure does not keep the others from being saved. */
  #saveAll(wanted: (entry: fs.Stats) => boolean): unknown[] {
    const exists = this.#opened.every((folder) => fs.existsSync(join(this.#path, folder)));
    return (exists ? this.#entriesOf(this.#path) : []).flatMap((name) => {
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
    const { amended } = this.#layout;
    if (entry.isDirectory()) fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true });
    else replace(to, name === amended?.name ? amended.withoutOurs() : fs.readFileSync(from), entry.mode);
    this.#saved.set(name, versionOf(entry));
  }

  /** A home's entries, with those of each opened folder in place of that folder. */
  #entriesOf(home: string): string[] {
    return this.#opened
      .flatMap((folder) => fs.readdirSync(join(home, folder)).map((name) => join(folder, name)))
      .filter((name) => !this.#opened.includes(name) && !TRANSIENT.test(basename(name)));
  }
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
