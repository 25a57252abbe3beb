/** The topic of events, and its first listener, which numbers each one and keeps it in events.jsonl. */
import { appendFileSync, existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { InterlockEvent, RecordedEvent } from '../../shared/events.ts';
import { type News, Topic } from './news.ts';

/** At this size the log becomes events.1.jsonl, replacing the one before. That is some 20,000 events. */
const ROTATE_AT_BYTES = 8 * 1024 * 1024;
/** How far back a subscriber can resume. */
const REMEMBERED_EVENTS = 5000;
/** Some of an event's text is a program's, which could be of any length. */
const LONGEST_TEXT = 2000;

export class EventLog extends Topic<InterlockEvent> {
  readonly #file: string;
  readonly #olderFile: string;
  readonly #rotateAt: number;
  readonly #remembered: RecordedEvent[];
  readonly #closing = new AbortController();
  #bytes: number;
  /** A write was cut short, by a crash or a full disk, so the next event must start its own line. */
  #torn: boolean;

  constructor(dataDir: string, news: News, rotateAt = ROTATE_AT_BYTES) {
    super(news);
    this.#file = join(dataDir, 'events.jsonl');
    this.#olderFile = join(dataDir, 'events.1.jsonl');
    this.#rotateAt = rotateAt;
    const current = textOf(this.#file);
    this.#bytes = Buffer.byteLength(current);
    this.#torn = current !== '' && !current.endsWith('\n');
    this.#remembered = `${textOf(this.#olderFile)}\n${current}`.split('\n').slice(-REMEMBERED_EVENTS).flatMap(parse);
    this.on((event) => this.#record(event), this.#closing.signal);
  }

  get lastId(): number {
    return this.#remembered.at(-1)?.id ?? 0;
  }

  /** The remembered events after this id, oldest first. */
  since(id: number): RecordedEvent[] {
    return this.#remembered.slice(this.#remembered.findLastIndex((event) => event.id <= id) + 1);
  }

  /** An action that was under way in a pane can time out after the shut-down, when the file may be the next core's. */
  close(): void {
    this.#closing.abort();
  }

  #record(event: InterlockEvent): void {
    const line = JSON.stringify({ id: this.lastId + 1, time: new Date().toISOString(), ...event }, clipped);
    // Read back, since a slice of a long text would keep all of it in memory.
    const recorded: RecordedEvent = JSON.parse(line);
    if (this.#remembered.push(recorded) > REMEMBERED_EVENTS) this.#remembered.shift();
    this.#append(`${line}\n`);
  }

  /** A log that cannot be written must not stop the agents, so the failure is only reported. */
  #append(line: string): void {
    try {
      if (this.#bytes >= this.#rotateAt) {
        this.#bytes = 0;
        renameSync(this.#file, this.#olderFile);
      }
      appendFileSync(this.#file, this.#torn ? `\n${line}` : line, { mode: 0o600 });
      this.#bytes += Buffer.byteLength(line);
      this.#torn = false;
    } catch (error) {
      if (!this.#torn) console.error(`interlock: events are not being recorded: ${(error as Error).message}`);
      this.#torn = true;
    }
  }
}

function clipped(_key: string, value: unknown): unknown {
  const long = typeof value === 'string' && value.length > LONGEST_TEXT;
  return long ? `${value.slice(0, LONGEST_TEXT).toWellFormed()}…` : value;
}

function textOf(file: string): string {
  return existsSync(file) ? readFileSync(file, 'utf8') : '';
}

function parse(line: string): RecordedEvent[] {
  try {
    const event: RecordedEvent = JSON.parse(line);
    return Number.isInteger(event.id) ? [event] : [];
  } catch {
    return [];
  }
}
