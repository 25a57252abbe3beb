/** Shows one agent's terminal in an element, and passes on the user's keys. */
import { FitAddon } from '@xterm/addon-fit';
import { Terminal } from '@xterm/xterm';
import { countWidthsAsAgentsDo } from '../../shared/character-widths.ts';
import { listen, tell } from '../app/bridge.ts';
import { appearance, darkScheme } from './appearance.ts';
import { filterKeys } from './keys.ts';
import { swallowQueries } from './queries.ts';

const SCROLLBACK_LINES = 10_000;

export type Edge = 'top' | 'bottom';

export class TerminalView {
  readonly #xterm = new Terminal({ ...appearance(), scrollback: SCROLLBACK_LINES, allowProposedApi: true });
  readonly #fit = new FitAddon();
  readonly #viewer = crypto.randomUUID();
  readonly #agent: string;
  readonly #resizes: ResizeObserver;
  #stopListening: (() => void) | undefined;

  /** `onFreeEdge` hears where an overlay would hide least of what the program wrote last. */
  constructor(agent: string, host: HTMLElement, onFreeEdge: (edge: Edge) => void) {
    this.#agent = agent;
    const xterm = this.#xterm;
    xterm.loadAddon(this.#fit);
    countWidthsAsAgentsDo(xterm.unicode);
    swallowQueries(xterm.parser);
    xterm.open(host);
    filterKeys(xterm);

    xterm.onData((data) => tell('terminal.type', { agent, data }));
    xterm.onBinary((data) => tell('terminal.type', { agent, data: Uint8Array.from(data, (c) => c.charCodeAt(0)) }));
    xterm.onRender(() => onFreeEdge(this.#freeEdge()));
    darkScheme.addEventListener('change', this.#restyle);

    this.#resizes = new ResizeObserver(() => {
      if (host.clientWidth > 0 && host.clientHeight > 0) this.#takeSize();
    });
    this.#resizes.observe(host);
  }

  focus(): void {
    this.#xterm.focus();
  }

  dispose(): void {
    this.#resizes.disconnect();
    darkScheme.removeEventListener('change', this.#restyle);
    this.#stopListening?.();
    tell('terminal.detach', { viewer: this.#viewer });
    this.#xterm.dispose();
  }

  readonly #restyle = (): void => {
    this.#xterm.options = appearance();
  };

  /** The first size attaches, since a snapshot is only right at the size it was taken for. */
  #takeSize(): void {
    this.#fit.fit();
    const size = { agent: this.#agent, cols: this.#xterm.cols, rows: this.#xterm.rows };
    if (this.#stopListening) {
      tell('terminal.resize', size);
      return;
    }
    this.#stopListening = listen('terminal.output', ({ viewer, data }) => {
      if (viewer === this.#viewer)
        this.#xterm.write(data, () => tell('terminal.shown', { viewer, bytes: data.length }));
    });
    tell('terminal.attach', { viewer: this.#viewer, ...size });
  }

  /** An agent's dialog and composer are the last things it wrote: at the bottom, once the screen has filled. */
  #freeEdge(): Edge {
    const { rows, buffer } = this.#xterm;
    for (let y = rows - 1; y >= rows * 0.6; y--) {
      if (
        buffer.active
          .getLine(buffer.active.baseY + y)
          ?.translateToString()
          .trim()
      )
        return 'top';
    }
    return 'bottom';
  }
}
