/** Pasted pictures and files, kept where only the user can read them, for as long as a waiting prompt names them. */

import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { type Attachment, MAX_ATTACHMENT_BYTES, tooLargeToKeep } from '../../shared/attachments.ts';
import type { Clock } from '../../shared/clock.ts';
import { OneAtATime } from '../../shared/one-at-a-time.ts';
import { Refusal } from '../../shared/refusal.ts';
import { quotePath } from '../../shared/shell-words.ts';
import { nextSlice } from '../store/slices.ts';

const HOUR_MS = 3_600_000;
/** An agent that was given a path may come back to it later in its conversation. */
const KEPT_MS = 7 * 24 * HOUR_MS;
/** So young a file may be in a form or in an agent's own input box, where we cannot see it named. */
const SAFE_MS = HOUR_MS;
const ROOM_BYTES = 256 * 1024 * 1024;
const HASHED_PER_SLICE = 2 * 1024 * 1024;

/** The formats that the agents' models take, by their first bytes as Latin-1. Agents go by a file's extension. */
const PICTURES = { png: /^\x89PNG/, jpg: /^\xff\xd8\xff/, gif: /^GIF8[79]a/, webp: /^RIFF.{4}WEBP/s };

/** Each file has a folder of its own, which `id` names after its name and its contents. */
interface Kept {
  readonly id: string;
  readonly bytes: number;
  readonly keptAt: number;
}

export class Attachments {
  readonly #folder: string;
  readonly #calendar: Pick<Clock, 'now'>;
  readonly #waitingTexts: () => string[];
  readonly #roomBytes: number;
  /** So that two files cannot both take the last of the room. */
  readonly #changes = new OneAtATime();

  /** `waitingTexts` gives every prompt that is still to be sent. */
  constructor(dataDir: string, calendar: Pick<Clock, 'now'>, waitingTexts: () => string[], roomBytes = ROOM_BYTES) {
    this.#folder = join(dataDir, 'attachments');
    this.#calendar = calendar;
    this.#waitingTexts = waitingTexts;
    this.#roomBytes = roomBytes;
  }

  keep(name: string, bytes: Buffer): Promise<Attachment> {
    return this.#changes
      .run(() => this.#keep(name, bytes))
      .catch((error: Error) => {
        throw error instanceof Refusal ? error : new Refusal('unavailable', `${name} was not kept: ${error.message}`);
      });
  }

  /** Removes every file that no prompt can still need. */
  async removeUnused(): Promise<void> {
    if (existsSync(this.#folder)) await this.#changes.run(() => this.#shrinkTo(0));
  }

  /** The paths of the kept files that a text names, with their spaces escaped or not. */
  namedIn(text: string): string[] {
    const rests = [this.#folder, quotePath(this.#folder)].flatMap((folder) => text.split(`${folder}/`).slice(1));
    const names = rests.flatMap((rest) => /^[0-9a-f]{16}\/[\p{L}\p{N}_-]+(\.\w+)?/u.exec(rest)?.[0] ?? []);
    return [...new Set(names)].map((name) => join(this.#folder, name));
  }

  async read(path: string): Promise<Buffer> {
    const isOurs = dirname(dirname(resolve(path))) === this.#folder;
    const bytes = isOurs && (await readFile(path).catch(() => null));
    if (!bytes) throw new Refusal('not_found', `${basename(path)} is no longer kept.`);
    return bytes;
  }

  async #keep(name: string, bytes: Buffer): Promise<Attachment> {
    if (bytes.length > MAX_ATTACHMENT_BYTES) throw new Refusal('too_large', tooLargeToKeep(name));
    if (bytes.length === 0) throw new Refusal('invalid_request', `${name} is empty.`);
    const [format] = Object.entries(PICTURES).find(([, start]) => start.test(bytes.toString('latin1', 0, 12))) ?? [];
    const file = plainName(name, format);
    const hash = createHash('sha256').update(file);
    for (let at = 0; at < bytes.length; at += HASHED_PER_SLICE) {
      await nextSlice();
      hash.update(bytes.subarray(at, at + HASHED_PER_SLICE));
    }
    const id = hash.digest('hex').slice(0, 16);
    const [folder, path] = [join(this.#folder, id), join(this.#folder, id, file)];
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    if (!(await this.#shrinkTo(this.#roomBytes - bytes.length, id))) {
      const why = `${this.#folder} is full of files from the last hour or for waiting prompts.`;
      throw new Refusal('conflict', `There is no room for another attachment: ${why}`);
    }

    await mkdir(folder, { recursive: true, mode: 0o700 });
    // The same picture may be pasted again while an agent reads it.
    await writeFile(`${path}.new`, bytes, { mode: 0o600, flush: true });
    await rename(`${path}.new`, path);
    const now = new Date(this.#calendar.now());
    await utimes(folder, now, now);
    return { path, is_picture: format !== undefined };
  }

  /** Removes what is old, and then the oldest of the rest. Says whether all but `newId` now fit in so many bytes. */
  async #shrinkTo(mostBytes: number, newId?: string): Promise<boolean> {
    const ids = (await readdir(this.#folder)).filter((id) => /^[0-9a-f]{16}$/.test(id) && id !== newId);
    const all = await Promise.all(ids.map((id) => this.#measure(id)));
    const named = new Set(this.#waitingTexts().flatMap((text) => text.match(/(?<=\/attachments\/)\w{16}/g) ?? []));
    let total = all.reduce((sum, { bytes }) => sum + bytes, 0);
    for (const { id, bytes, keptAt } of all.sort((a, b) => a.keptAt - b.keptAt)) {
      const age = this.#calendar.now() - keptAt;
      if (named.has(id) || age < (total > mostBytes ? SAFE_MS : KEPT_MS)) continue;
      await rm(join(this.#folder, id), { recursive: true, force: true });
      total -= bytes;
    }
    return total <= mostBytes;
  }

  async #measure(id: string): Promise<Kept> {
    const folder = join(this.#folder, id);
    const files = await Promise.all((await readdir(folder)).map((file) => stat(join(folder, file))));
    return { id, bytes: files.reduce((sum, { size }) => sum + size, 0), keptAt: (await stat(folder)).mtimeMs };
  }
}

/** A name that needs no quoting in any agent or shell, with the extension of what a picture really is. */
function plainName(given: string, format: string | undefined): string {
  const { name, ext } = parse(given);
  const stem = (name.normalize().match(/[\p{L}\p{N}_]+/gu) ?? ['file']).join('-');
  const extension = format ?? ext.replace(/\W/g, '').slice(0, 10);
  return [[...stem].slice(0, 40).join(''), extension].filter(Boolean).join('.');
}
