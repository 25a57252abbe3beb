/** `settings.jsonc` in the data folder, followed for as long as the core runs. */
import { existsSync, readFileSync, rmSync, unwatchFile, watchFile, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify } from 'jsonc-parser';
import { Refusal } from '../../shared/refusal.ts';
import { DEFAULT_SETTINGS, describeProblem, type Settings, type SettingsView } from '../../shared/settings.ts';
import { type News, Topic } from '../store/news.ts';
import { type Host, type Parsed, parseSettings } from './parse.ts';
import { jsonSchema, SCHEMA_FILE, template } from './template.ts';

/** The path is polled. Unlike watching the file, that survives renames and deletions, and follows symbolic links. */
const LOOK_EVERY_MS = 250;
/** The wait between a change and the reload. In the middle of a save, some editors leave the file empty or absent. */
const SAVE_MS = 100;
/** Only the user may read the settings, since an agent's `env` in them may hold an API key. */
const PRIVATE = { mode: 0o600 };

export class SettingsFile {
  /** Published when the settings in force change, or the file's problems do. */
  readonly changed: Topic<Settings>;
  readonly path: string;
  readonly #host: Host;
  /** A copy of the last good settings, for a start that finds a mistake in the file. */
  readonly #lastGood: string;
  readonly #saved: NodeJS.Timeout;
  readonly #reloadSoon = (): void => void this.#saved.refresh();
  #view: SettingsView;

  constructor(dataDir: string, host: Host, news: News) {
    this.changed = new Topic(news);
    this.path = join(dataDir, 'settings.jsonc');
    this.#host = host;
    this.#lastGood = join(dataDir, 'settings.last-good.json');
    const before = readSettings(this.#lastGood, host);
    this.#view = { settings: before.ok ? before.settings : DEFAULT_SETTINGS, file: this.path, problems: [] };

    tryTo(() => writeFileSync(join(dataDir, SCHEMA_FILE), `${JSON.stringify(jsonSchema(host), null, 2)}\n`));
    tryTo(() => this.create());
    this.#reload();
    this.#saved = setTimeout(() => this.#reload(), SAVE_MS).unref();
    watchFile(this.path, { interval: LOOK_EVERY_MS, persistent: false }, this.#reloadSoon);
  }

  get current(): Settings {
    return this.#view.settings;
  }

  get view(): SettingsView {
    return this.#view;
  }

  /** Writes the commented defaults, unless there is a file already. */
  create(): void {
    if (!existsSync(this.path)) writeFileSync(this.path, template(this.#host), PRIVATE);
  }

  /** Changes one setting in place, so that comments and a symbolic link are kept. */
  set<Name extends keyof Settings>(name: Name, value: Settings[Name]): void {
    this.#reload();
    const [problem] = this.#view.problems;
    if (problem) throw new Refusal('conflict', `Mend the settings first. ${describeProblem(this.path, problem)}`);
    try {
      this.create();
      const text = readText(this.path);
      const edits = modify(text, [name], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } });
      writeFileSync(this.path, applyEdits(text, edits));
    } catch (error) {
      throw new Refusal('conflict', `The settings cannot be saved: ${(error as Error).message}`);
    }
    this.#reload();
  }

  close(): void {
    unwatchFile(this.path, this.#reloadSoon);
    clearTimeout(this.#saved);
  }

  #reload(): void {
    const parsed = readSettings(this.path, this.#host);
    const view = { ...this.#view, ...(parsed.ok ? { settings: parsed.settings } : {}) };
    view.problems = parsed.ok ? [] : parsed.problems;
    if (isDeepStrictEqual(view, this.#view)) return;

    this.#view = view;
    for (const problem of view.problems) console.error(`interlock: ${describeProblem(this.path, problem)}`);
    if (parsed.ok) tryTo(() => this.#remember(parsed.settings));
    this.changed.publish(view.settings);
  }

  #remember(settings: Settings): void {
    if (isDeepStrictEqual(settings, DEFAULT_SETTINGS)) rmSync(this.#lastGood, { force: true });
    else writeFileSync(this.#lastGood, JSON.stringify(settings), PRIVATE);
  }
}

/** No file means the defaults. */
export function readSettings(path: string, host: Host): Parsed {
  try {
    return parseSettings(existsSync(path) ? readText(path) : '', host);
  } catch (error) {
    return { ok: false, problems: [{ line: null, message: `It cannot be read: ${(error as Error).message}` }] };
  }
}

function readText(path: string): string {
  return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
}

/** Interlock runs well enough without the files that it writes here. */
function tryTo(write: () => void): void {
  try {
    write();
  } catch (error) {
    console.error(`interlock: ${(error as Error).message}`);
  }
}
