/** The other machines that the user works on. They are remembered, and connected for as long as a window follows them. */
import { z } from 'zod';
import type { HostView } from '../../shared/hosts.ts';
import { Refusal } from '../../shared/refusal.ts';
import { type Collection, unattended } from '../store/collection.ts';
import { Topic } from '../store/news.ts';
import type { Store } from '../store/store.ts';
import { RemoteHost, type Surroundings } from './remote-host.ts';
import { configuredHosts } from './ssh-config.ts';

/** `wanted` is false once the user has disconnected it, or stopped Interlock there. */
const SavedHost = z.object({ id: z.string(), home: z.string(), wanted: z.boolean() });

export class Hosts {
  readonly changed: Topic<void>;
  readonly #saved: Collection<z.infer<typeof SavedHost>>;
  readonly #surroundings: Surroundings;
  readonly #hosts = new Map<string, RemoteHost>();
  #followers = 0;

  constructor(store: Store, appRoot: string, environment: Promise<NodeJS.ProcessEnv>) {
    this.changed = new Topic(store.news);
    this.#saved = store.collection('hosts', SavedHost);
    this.#surroundings = { appRoot, environment, changed: (host) => this.#note(host) };
    for (const { id, home } of this.#saved.all()) this.#hosts.set(id, new RemoteHost(id, home, this.#surroundings));
  }

  get views(): HostView[] {
    return Array.from(this.#hosts.values(), ({ view }) => view);
  }

  async configured(): Promise<string[]> {
    return configuredHosts(await this.#surroundings.environment);
  }

  get(name: string): RemoteHost {
    const host = this.#hosts.get(name);
    if (host) return host;
    throw new Refusal('not_found', `There is no host "${name}". Connect to it first.`);
  }

  /** Keeps the wanted hosts connected until the signal. */
  attend(until: AbortSignal): void {
    if (this.#followers++ === 0) {
      for (const { id, wanted } of this.#saved.all()) if (wanted) this.get(id).connect({ isAttended: false });
    }
    until.addEventListener('abort', () => (this.#followers === 1 ? this.close() : this.#followers--));
  }

  connect(name: string): void {
    if (this.#followers <= 0) throw new Refusal('conflict', 'Only a window keeps hosts connected. Use --host instead.');
    const host = this.#hosts.get(name) ?? new RemoteHost(name, null, this.#surroundings);
    this.#hosts.set(name, host);
    host.connect({ isAttended: true });
  }

  /** One that has never been connected is not worth remembering. */
  disconnect(name: string): void {
    if (this.#saved.get(name)) this.get(name).disconnect();
    else this.forget(name);
  }

  forget(name: string): void {
    const host = this.get(name);
    this.#saved.delete(name);
    this.#hosts.delete(name);
    host.disconnect();
  }

  /** Ends every link, and leaves each host as wanted as it was. */
  close(): void {
    this.#followers = 0;
    for (const host of this.#hosts.values()) host.disconnect();
  }

  #note({ view: { name: id, state, home } }: RemoteHost): void {
    const [saved, wanted] = [this.#saved.get(id), state !== 'disconnected'];
    const isNews = saved?.wanted !== wanted || saved.home !== home;
    if (home !== null && isNews && this.#followers > 0 && this.#hosts.has(id)) {
      unattended(() => this.#saved.put({ id, home, wanted }));
    }
    this.changed.publish();
  }
}
