/** The folder in which each pane's journal outlasts a reboot, unless the user has switched that off. */
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { SettingsFile } from '../settings/file.ts';
import { unattended } from '../store/collection.ts';
import { type JournalPlace, replay } from '../terminal/journal.ts';
import { orElse } from '../terminal/or-else.ts';

export class SavedScreens {
  readonly #folder: string;
  readonly #isAllowed: () => boolean;

  constructor(dataDir: string, settings: SettingsFile) {
    this.#folder = join(dataDir, 'screens');
    this.#isAllowed = (): boolean => settings.current.terminal.save_scrollback;
    settings.changed.on(() => this.#isAllowed() || this.keepOnly([]));
  }

  placeOf(paneId: string): JournalPlace {
    return { path: join(this.#folder, `${paneId}.journal`), mayUseDisk: this.#isAllowed };
  }

  /** What the pane had shown when its program last ran. */
  linesOf(paneId: string): string[] {
    const screen = replay(this.placeOf(paneId).path);
    const lines = screen?.lines() ?? [];
    screen?.dispose();
    return lines;
  }

  remove(paneId: string): void {
    unattended(() => rmSync(this.placeOf(paneId).path, { force: true }));
  }

  keepOnly(paneIds: readonly string[]): void {
    const kept = this.#isAllowed() ? paneIds.map((id) => this.placeOf(id).path) : [];
    for (const name of orElse(() => readdirSync(this.#folder), [])) {
      const path = join(this.#folder, name);
      if (!kept.includes(path)) unattended(() => rmSync(path, { force: true }));
    }
  }
}
