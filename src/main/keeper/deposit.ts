/** What one pane, or the core itself, leaves with the keeper: its open files, and a memory of what it knows. */
import { closeSync, writeSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { unattended } from '../store/collection.ts';
import { type Memories, Memory } from '../store/memory.ts';
import type { News } from '../store/news.ts';
import { readAt } from '../terminal/files.ts';
import { namelessFile } from '../terminal/kernel.ts';
import { endProcessesOf, type Holding } from './holding.ts';
import { closeAll } from './link.ts';

export interface Depository {
  readonly news: News;
  hold(key: string, holding: Holding): void;
  release(deposit: Deposit): void;
}

export class Deposit {
  readonly key: string;
  readonly memory: Memory;
  readonly #keeper: Depository;
  readonly #file: MemoryFile;
  /** The last core's files that nobody has taken yet. */
  readonly #inherited: { files: Record<string, number>; leader: number | null };
  #describe: (() => Holding) | null = null;
  #told: Holding | null = null;
  #state: 'saved' | 'changed' | 'closed' = 'saved';

  constructor(key: string, keeper: Depository, inherited: Holding | undefined) {
    const { memory, ...files } = inherited?.files ?? {};
    this.key = key;
    this.#keeper = keeper;
    this.#inherited = { files, leader: inherited?.leader ?? null };
    this.#file = new MemoryFile(memory ?? namelessFile());
    this.memory = new Memory(memory === undefined ? undefined : this.#file.read(), () => this.#saveSoon());
  }

  /** Null until it has been opened, unless the last core left it. */
  get holding(): Holding | null {
    const own = this.#describe?.() ?? (this.memory.isInherited ? this.#inherited : null);
    return own && this.#state !== 'closed' ? { ...own, files: { ...own.files, memory: this.#file.fd } } : null;
  }

  /** One of the last core's files, which is the caller's to close from now on. */
  take(name: string): number | null {
    const file = this.#inherited.files[name] ?? null;
    delete this.#inherited.files[name];
    return file;
  }

  /** Call once all that belongs in the memory is there. `describe` gives the files that are open at the moment. */
  open(describe: () => Holding): void {
    this.#describe = describe;
    this.save();
  }

  /** Saves the memory now, and has the keeper hold the files that are open now. */
  save(): void {
    const { holding } = this;
    if (!holding || !this.#describe) return;
    this.#state = 'saved';
    unattended(() => this.#file.write(this.memory.contents()));
    if (!isDeepStrictEqual(holding, this.#told)) this.#keeper.hold(this.key, holding);
    this.#told = holding;
  }

  /** Ends the processes of a pane that the last core was closing. */
  async abandon(): Promise<void> {
    await endProcessesOf(this.#inherited);
    this.release();
  }

  /** Its pane is gone for good. */
  release(): void {
    this.close();
    this.#keeper.release(this);
  }

  /** What the keeper has stays as it is, whatever happens in this core from now on. */
  close(): void {
    if (this.#state === 'closed') return;
    this.#state = 'closed';
    closeAll(this.#inherited.files);
    closeSync(this.#file.fd);
  }

  #saveSoon(): void {
    if (this.#state !== 'saved' || !this.#describe) return;
    this.#state = 'changed';
    this.#keeper.news.first(() => this.save());
  }
}

/** The file begins with where its contents are, as two numbers of four bytes. */
const HEADER_BYTES = 8;

/** A crash must leave it whole. So new contents go where the old are not, and one short write then points to them. */
class MemoryFile {
  readonly fd: number;
  #last: { readonly position: number; readonly bytes: Buffer } = { position: HEADER_BYTES, bytes: Buffer.alloc(0) };

  constructor(fd: number) {
    this.fd = fd;
  }

  read(): Memories {
    const header = readAt(this.fd, 0, HEADER_BYTES);
    const position = header.readUInt32LE(0);
    this.#last = { position, bytes: readAt(this.fd, position, header.readUInt32LE(4)) };
    return deserialize(this.#last.bytes);
  }

  write(contents: Memories): void {
    const bytes = serialize(contents);
    const last = this.#last;
    if (bytes.equals(last.bytes)) return;
    const position = HEADER_BYTES + bytes.length <= last.position ? HEADER_BYTES : last.position + last.bytes.length;
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt32LE(position, 0);
    header.writeUInt32LE(bytes.length, 4);
    if (writeSync(this.fd, bytes, 0, bytes.length, position) < bytes.length) throw new Error('There is no room.');
    writeSync(this.fd, header, 0, HEADER_BYTES, 0);
    this.#last = { position, bytes };
  }
}
