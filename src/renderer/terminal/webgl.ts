/** Draws a terminal with the graphics card. Without this, xterm.js uses its DOM renderer. */
import { WebglAddon } from '@xterm/addon-webgl';
import type { Terminal } from '@xterm/xterm';

/** Not found out while the page loads, since that would block it until the core has started. */
let works: boolean | undefined;

export class Webgl {
  readonly #xterm: Terminal;
  readonly #lost: () => void;
  #addon: WebglAddon | undefined;

  /** The renderers round cell sizes differently, so `lost` has to fit the terminal again. */
  constructor(xterm: Terminal, lost: () => void) {
    this.#xterm = xterm;
    this.#lost = lost;
  }

  start(): void {
    works ??= new OffscreenCanvas(1, 1).getContext('webgl2') !== null;
    if (this.#addon || !works) return;
    try {
      this.#addon = new WebglAddon();
      this.#addon.onContextLoss(() => {
        this.stop();
        this.#lost();
      });
      this.#xterm.loadAddon(this.#addon);
    } catch {
      works = false;
      this.stop();
    }
  }

  /** A page gets only about sixteen contexts, so a hidden terminal gives its own back. */
  stop(): void {
    this.#addon?.dispose();
    this.#addon = undefined;
  }
}
