import type { Push } from '../../shared/ipc.ts';
import type { Terminal } from '../terminal/terminal.ts';

/** The terminals that one page is showing. */
export class Viewers {
  readonly #attached = new Map<string, ReturnType<Terminal['attach']>>();
  readonly #push: Push;

  constructor(push: Push) {
    this.#push = push;
  }

  attach(viewer: string, terminal: Terminal): void {
    this.detach(viewer);
    this.#attached.set(
      viewer,
      terminal.attach((data) => this.#push('terminal.output', { viewer, data })),
    );
  }

  shown(viewer: string, bytes: number): void {
    this.#attached.get(viewer)?.shown(bytes);
  }

  detach(viewer: string): void {
    this.#attached.get(viewer)?.detach();
    this.#attached.delete(viewer);
  }

  detachAll(): void {
    for (const viewer of this.#attached.keys()) this.detach(viewer);
  }
}
