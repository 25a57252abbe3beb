/** Pasted pictures and files, kept where only the user can read them, for as long as a waiting prompt names them. */
import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { type Attachment, MAX_ATTACHMENT_BYTES, tooLargeToKeep } from '../../shared/attachments.ts';
import type { Clock } from '../../shared/clock.ts';
import { Refusal } from '../../shared/refusal.ts';

const HOUR_MS = 3_600_000;
/** An agent that was given a path may come back to it later in its conversation. */
const KEPT_MS = 7 * 24 * HOUR_MS;
/** So young a file may be in a form or in an agent's own input box, where we cannot see it named. */
const SAFE_MS = HOUR_MS;
const ROOM_BYTES = 256 * 1024 * 1024;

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
  #last: Promise<unknown> = Promise.resolve();

  /** `waitingTexts` gives every prompt that is still to be sent. */
  constructor(dataDir: string, calendar: Pick<Clock, 'now'>, waitingTexts: () => string[], roomBytes = ROOM_BYTES) {
    this.#folder = join(dataDir, 'attachments');
    this.#calendar = calendar;
    this.#waitingTexts = waitingTexts;
    this.#roomBytes = roomBytes;
  }

  /** One at a time, so that two cannot both take the last of the room. */
  keep(name: string, bytes: Buffer): Promise<Attachment> {
    const kept = this.#last.then(() => this.#keep(name, bytes));
    this.#last = kept.catch(() => {});
    return kept.catch((error: Error) => {
      throw error instanceof Refusal ? error : new Refusal('unavailable', `${name} was not kept: ${error.message}`);
    });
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
    const id = createHash('sha256').update(file).update(bytes).digest('hex').slice(0, 16);
    const [folder, path] = [join(this.#folder, id), join(this.#folder, id, file)];
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    await this.#makeRoom(bytes.length, id);

    await mkdir(folder, { recursive: true, mode: 0o700 });
    // The same picture may be pasted again while an agent reads it.
    await writeFile(`${path}.new`, bytes, { mode: 0o600, flush: true });
    await rename(`${path}.new`, path);
    const now = new Date(this.#calendar.now());
    await utimes(folder, now, now);
    return { path, is_picture: format !== undefined };
  }

  /** Removes what is old, and then the oldest of the rest until the new file fits. */
  async #makeRoom(needed: number, newId: string): Promise<void> {
    const ids = (await readdir(this.#folder)).filter((id) => /^[0-9a-f]{16}$/.test(id) && id !== newId);
    const all = await Promise.all(ids.map((id) => this.#measure(id)));
    const named = new Set(this.#waitingTexts().flatMap((text) => text.match(/(?<=\/attachments\/)\w{16}/g) ?? []));
    let total = all.reduce((sum, { bytes }) => sum + bytes, needed);
    for (const { id, bytes, keptAt } of all.sort((a, b) => a.keptAt - b.keptAt)) {
      const age = this.#calendar.now() - keptAt;
      if (named.has(id) || age < (total > this.#roomBytes ? SAFE_MS : KEPT_MS)) continue;
      await rm(join(this.#folder, id), { recursive: true, force: true });
      total -= bytes;
    }
    if (total <= this.#roomBytes) return;
    throw new Refusal(
      'conflict',
      `There is no room for another attachment: ${this.#folder} is full of files from the last hour or for waiting prompts.`,
    );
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
