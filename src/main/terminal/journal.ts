/**
 * A terminal's screen in a file, from which another core can bring it back at any moment. The file has _sections_: a line of
 * JSON, and then output as the program wrote it. The first line is a snapshot, and each later one a new size. Once the output
 * has grown long, a new file begins.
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
const REPLAY_PIECE = 32 * 1024;

/** Comes between two sections. It is no part of any character, so output has no use for it. */
const DIVIDER = 0xff;

type Size = Pick<Snapshot, 'cols' | 'rows'>;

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
      // Its last section may have been cut short. And the snapshot that is due can wait until the core has started.
      this.#write(sectionFor(terminal.size));
      this.#snapshot.at = clock.now();
    }
    terminal.on('read', this.#noteOutput).on('resized', this.#noteSize).on('output', this.#snapshotIfDue);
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
    this.#terminal.off('read', this.#noteOutput).off('resized', this.#noteSize).off('output', this.#snapshotIfDue);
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

  /** Decoding turns a stray divider into the replacement character, which is what the screen gets too. */
  readonly #noteOutput = (bytes: Buffer): void =>
    this.#append(bytes.includes(DIVIDER) ? Buffer.from(bytes.toString()) : bytes);

  readonly #noteSize = (size: Size): void => this.#append(sectionFor(size));

  #append(bytes: Buffer): void {
    if (this.#hasMoved) this.#beginAnew();
    this.#write(bytes);
  }

  #write(bytes: Buffer): void {
    this.#outputLength += bytes.length;
    try {
      if (this.#file !== null) writeFileSync(this.#file, bytes);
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
    let screen: Screen | null = null;
    for (const { heading, output } of sectionsOf(bytes)) {
      const size = screen && orElse(() => JSON.parse(heading) as Size, null);
      screen ??= Screen.restore(JSON.parse(heading) as Snapshot);
      if (size) screen.resize(size.cols, size.rows);
      // In pieces, so that a flood's plain lines are passed over here too.
      for (let at = 0; at < output.length; at += REPLAY_PIECE) screen.write(output.slice(at, at + REPLAY_PIECE));
    }
    return screen;
  }, null);
}

function sectionFor({ cols, rows }: Size): Buffer {
  return Buffer.concat([Buffer.of(DIVIDER), Buffer.from(`${JSON.stringify({ cols, rows })}\n`)]);
}

function* sectionsOf(bytes: Buffer): Generator<{ heading: string; output: string }> {
  for (let start = 0; start < bytes.length; ) {
    const divider = bytes.indexOf(DIVIDER, start);
    const end = divider === -1 ? bytes.length : divider;
    const text = bytes.toString('utf8', start, end);
    const [heading = ''] = text.split('\n', 1);
    yield { heading, output: text.slice(heading.length + 1) };
    start = end + 1;
  }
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
