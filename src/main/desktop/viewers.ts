import { systemClock } from '../../shared/clock.ts';
import type { Push } from '../../shared/ipc.ts';
import type { Terminal } from '../terminal/terminal.ts';
import { Feed } from './feed.ts';

/** The terminals that one page holds, in view or hidden. */
export class Viewers {
  readonly #feeds = new Map<string, Feed>();
  readonly #push: Push;

  constructor(push: Push) {
    this.#push = push;
  }

  /** A viewer that was hidden goes on from where it was. */
  attach(viewer: string, terminal: Terminal): Feed {
    const send = (data: string): void => this.#push('terminal.output', { viewer, data });
    const feed = this.#feeds.get(viewer) ?? new Feed(terminal, send, systemClock);
    this.#feeds.set(viewer, feed);
    return feed;
  }

  find(viewer: string): Feed | undefined {
    return this.#feeds.get(viewer);
  }

  detach(viewer: string): void {
    this.#feeds.get(viewer)?.dispose();
    this.#feeds.delete(viewer);
  }

  detachAll(): void {
    for (const viewer of this.#feeds.keys()) this.detach(viewer);
  }
}
