/** The machines that can be called now. A stream from one ends with its link, so whoever follows it starts again here. */
import { HERE } from './host-names.ts';
import type { HostView } from './hosts.ts';

type Listener = (host: string, linked: AbortSignal) => void;

export class Machines {
  readonly #links = new Map([[HERE, { id: '', life: new AbortController() }]]);
  readonly #listeners = new Set<(host: string, linked: AbortSignal) => void>();

  /** This machine, and then each connected host. */
  get connected(): string[] {
    return [...this.#links.keys()];
  }

  /** Takes each item of the stream `hosts.follow`. */
  see(hosts: readonly HostView[]): void {
    for (const [host, { id, life }] of this.#links) {
      if (host === HERE || hosts.some(({ name, link }) => name === host && link === id)) continue;
      this.#links.delete(host);
      life.abort();
    }
    for (const { name, link: id } of hosts) {
      if (id === null || this.#links.has(name)) continue;
      const life = new AbortController();
      this.#links.set(name, { id, life });
      for (const listener of this.#listeners) listener(name, life.signal);
    }
  }

  /** Tells of each machine now, and of each new link. `linked` is aborted when that link breaks, or with `until`. */
  each(listener: Listener, until = new AbortController().signal): void {
    if (until.aborted) return;
    const own: Listener = (host, linked) => listener(host, AbortSignal.any([linked, until]));
    this.#listeners.add(own);
    until.addEventListener('abort', () => this.#listeners.delete(own));
    for (const [host, { life }] of this.#links) own(host, life.signal);
  }
}
