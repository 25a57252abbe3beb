/**
 * A terminal's screen in a file, from which another core can bring it back at any moment. The file is lines of JSON:
 * a snapshot, and then each piece of output and each new size since. Once those have grown long, a new file begins.
 */
import { closeSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Alarm, type Clock } from '../../shared/clock.ts';
import { readAt, sizeOf } from './files.ts';
import { namelessFile } from './kernel.ts';
import { orElse } from './or-else.ts';
import { Screen, type Snapshot } from './screen.ts';
import type { Terminal } from './terminal.ts';

/** Output is slow to replay and a snapshot is slow to take, so output may grow to a quarter of its snapshot, or to this. */
const LEAST_OUTPUT = 128 * 1024;
/** In a flood, snapshots are this far apart, unless the output since the last one reaches `MOST_OUTPUT`. */
const SNAPSHOT_GAP_MS = 1000;
const MOST_OUTPUT = 32 * 1024 * 1024;

type Entry = string | { cols: number; rows: number };

export interface JournalPlace {
  /** Where the journal outlasts a reboot. */
  readonly path: string;
  /** Whether the user allows that now. If not, the file has no name, and goes with the keeper. */
  mayUseDisk(): boolean;
}

export class Journal {
  readonly #terminal: Terminal;
  readonly #place: JournalPlace;
  readonly #clock: Clock;
  readonly #replaced: () => void;
  readonly #nextSnapshot: Alarm;
  #file: number | null;
  /** What `mayUseDisk` said when the file was begun. */
  #mayUseDisk: boolean;
  #outputLength = 0;
  #snapshot = { length: 0, at: -Infinity };
  /** The file has lines that the user has cleared, or lacks something that could not be written. */
  #isStale = false;
  #isFrozen = false;

  /** `inherited` is the last core's journal of this screen. `replaced` is called whenever `file` is another. */
  constructor(terminal: Terminal, place: JournalPlace, inherited: number | null, clock: Clock, replaced: () => void) {
    this.#terminal = terminal;
    this.#place = place;
    this.#clock = clock;
    this.#replaced = replaced;
    this.#nextSnapshot = new Alarm(clock, () => this.#snapshotIfDue());
    this.#mayUseDisk = place.mayUseDisk();
    this.#file = inherited ?? this.#begin();
    if (inherited !== null) {
      this.#outputLength = sizeOf(inherited);
      // Its last line may have been cut short. And the snapshot that is due can wait until the core has started.
      this.#write('\n');
      this.#snapshot.at = clock.now();
    }
    terminal.on('read', this.#append).on('resized', this.#append).on('output', this.#snapshotIfDue);
    terminal.screen.on('cleared', () => {
      this.#isStale = true;
    });
  }

  get file(): number | null {
    return this.#file;
  }

  /** Only adds to the present file from now on, since the keeper will be told of no other. */
  freeze(): void {
    this.#isFrozen = true;
  }

  close(): void {
    this.#terminal.off('read', this.#append).off('resized', this.#append).off('output', this.#snapshotIfDue);
    this.#nextSnapshot.clear();
    if (this.#file !== null) closeSync(this.#file);
    this.#file = null;
  }

  /** Brings the file on disk up to date, for a pane that ends now and comes back at the next start. */
  finish(): void {
    if (this.#isStale || this.#hasMoved) this.#beginAnew();
    this.close();
  }

  get #hasMoved(): boolean {
    return this.#mayUseDisk !== this.#place.mayUseDisk();
  }

  readonly #append = (entry: Entry): void => {
    if (this.#hasMoved) this.#beginAnew();
    if (entry !== '') this.#write(`${JSON.stringify(entry)}\n`);
  };

  #write(text: string): void {
    this.#outputLength += text.length;
    try {
      if (this.#file !== null) writeFileSync(this.#file, text);
    } catch {
      this.#isStale = true;
    }
  }

  readonly #snapshotIfDue = (): void => {
    if (!this.#isStale && this.#outputLength < Math.max(LEAST_OUTPUT, this.#snapshot.length / 4)) return;
    const dueAt = this.#outputLength >= MOST_OUTPUT ? -Infinity : this.#snapshot.at + SNAPSHOT_GAP_MS;
    const { screen } = this.#terminal;
    if (this.#clock.now() < dueAt) this.#nextSnapshot.set(dueAt);
    else if (this.#outputLength >= 2 * MOST_OUTPUT) this.#beginAnew();
    else if (!screen.prepareSnapshot()) this.#nextSnapshot.set(this.#clock.now());
    else if (!screen.isMidSequence) this.#beginAnew();
  };

  #beginAnew(): void {
    if (this.#isFrozen) return;
    const old = this.#file;
    this.#file = this.#begin();
    this.#replaced();
    if (old !== null) closeSync(old);
  }

  /** A file with a snapshot in it. On a full disk it has no name. Null if there can be no file at all. */
  #begin(): number | null {
    const line = `${JSON.stringify(this.#terminal.screen.snapshot())}\n`;
    this.#snapshot = { length: line.length, at: this.#clock.now() };
    this.#outputLength = 0;
    this.#mayUseDisk = this.#place.mayUseDisk();
    const onDisk = this.#mayUseDisk ? orElse(() => replaceFile(this.#place.path, line), null) : null;
    const file = onDisk ?? orElse(() => filled(namelessFile(), line), null);
    this.#isStale = file === null;
    return file;
  }
}

/** The screen that a journal describes, or null if it is missing or damaged. Nothing hears its answers to old queries. */
export function replay(journal: number | string): Screen | null {
  return orElse(() => {
    const bytes = typeof journal === 'number' ? readAt(journal, 0) : readFileSync(journal);
    const [first = '', ...rest] = bytes.toString().split('\n');
    const screen = Screen.restore(JSON.parse(first) as Snapshot);
    for (const line of rest) {
      const entry = orElse(() => JSON.parse(line) as Entry, '');
      if (typeof entry === 'string') screen.write(entry);
      else screen.resize(entry.cols, entry.rows);
    }
    return screen;
  }, null);
}

function replaceFile(path: string, text: string): number {
  const draft = `${path}.new`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    const file = filled(openSync(draft, 'w+', 0o600), text);
    renameSync(draft, path);
    return file;
  } finally {
    rmSync(draft, { force: true });
  }
}

function filled(file: number, text: string): number {
  try {
    writeFileSync(file, text);
    return file;
  } catch (error) {
    closeSync(file);
    throw error;
  }
}
