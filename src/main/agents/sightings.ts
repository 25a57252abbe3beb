/** What was last seen of a pane's processes: the command that has its keyboard, and the ports on which they listen. */
import { isDeepStrictEqual } from 'node:util';
import type { Glance } from '../../shared/glance.ts';
import type { Memory } from '../store/memory.ts';
import type { Listener } from '../terminal/listeners.ts';

interface Job {
  readonly group: number;
  readonly command: string;
}

interface Seen extends Pick<Glance, 'since' | 'ports' | 'urls'> {
  readonly job: Job | null;
}

const NOTHING: Seen = { job: null, since: null, ports: [], urls: [] };

export class Sightings {
  readonly #memory: Memory;
  readonly #date: () => number;
  #seen = NOTHING;

  constructor(memory: Memory, date: () => number) {
    this.#memory = memory;
    this.#date = date;
    this.#seen = memory.keep('sightings', () => this.#seen);
  }

  view(): Pick<Glance, 'doing' | 'since' | 'ports' | 'urls'> {
    const { job, ...rest } = this.#seen;
    return { doing: job?.command ?? null, ...rest };
  }

  /** Says whether anything is new. A job keeps its start when it changes its command line. */
  see(job: Job | null, listeners: readonly Listener[]): boolean {
    const last = this.#seen;
    if (!job && !last.job && listeners.length + last.ports.length === 0) return false;
    const byPort = listeners.toSorted((a, b) => a.port - b.port);
    const urls = new Map(byPort.map(({ host, port }) => [port, `http://${host}:${port}/`]));
    const since = job && (job.group === last.job?.group ? last.since : this.#now());
    const seen = { job, since, ports: [...urls.keys()], urls: [...urls.values()] };
    if (isDeepStrictEqual(seen, last)) return false;
    this.#note(seen);
    return true;
  }

  exited(): void {
    this.#note({ ...NOTHING, since: this.#now() });
  }

  #note(seen: Seen): void {
    this.#seen = seen;
    this.#memory.changed();
  }

  #now(): string {
    return new Date(this.#date()).toISOString();
  }
}
