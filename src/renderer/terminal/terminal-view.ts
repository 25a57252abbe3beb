/** One agent's terminal in the page. While it is hidden it is sent nothing, and it catches up when shown again. */

import { FitAddon } from '@xterm/addon-fit';
import { SearchAddon } from '@xterm/addon-search';
import { Terminal } from '@xterm/xterm';
import { createStore } from 'zustand';
import { countWidthsAsAgentsDo } from '../../shared/character-widths.ts';
import { followClusterMode } from '../../shared/cluster-widths.ts';
import { hostOf } from '../../shared/host-names.ts';
import { guardParser } from '../../shared/parser-guards.ts';
import type { Refusal } from '../../shared/refusal.ts';
import { type Input, listen, request, tell } from '../app/bridge.ts';
import { useSettings } from '../app/settings.ts';
import { complain } from '../app/toast.tsx';
import { appearance, watchAppearance } from './appearance.ts';
import { connectClipboard } from './clipboard.ts';
import { filterKeys } from './keys.ts';
import { detectLinks, type Link } from './links.ts';
import { swallowQueries } from './queries.ts';
import { afterTypingElsewhere, noteKey } from './typing.ts';
import { Webgl } from './webgl.ts';

const SCROLLBACK_LINES = 10_000;
const ERASE_SCROLLBACK = 3;
/** Each glimpse of a flood begins with this. */
const FULL_RESET = '\x1bc';
/** Where start-up ends, in a profile and in the benchmark. */
const FIRST_TEXT_MARK = 'terminal-usable';

export type Edge = 'top' | 'bottom';

interface Overlays {
  /** The link under the pointer. */
  link: Link | null;
  /** What the find bar holds; null while it is closed. A new object gives it the keyboard. */
  find: { text: string } | null;
}

export class TerminalView {
  readonly agent: string;
  readonly xterm = new Terminal({
    ...appearance(),
    scrollback: SCROLLBACK_LINES,
    allowProposedApi: true,
    macOptionClickForcesSelection: true,
    rescaleOverlappingGlyphs: true,
  });
  readonly search = new SearchAddon();
  readonly overlays = createStore<Overlays>(() => ({ link: null, find: null }));
  readonly #element = Object.assign(document.createElement('div'), { className: 'terminal-view' });
  readonly #fit = new FitAddon();
  readonly #webgl = new Webgl(this.xterm, () => this.#takeSize());
  readonly #viewer = crypto.randomUUID();
  readonly #stopListening: () => void;
  #attached = false;
  #hide: (() => void) | undefined;

  constructor(agent: string) {
    this.agent = agent;
    const { xterm } = this;
    this.#stopListening = listen(
      'terminal.follow',
      { agent, viewer: this.#viewer },
      async (data) => {
        await new Promise<void>((parsed) => xterm.write(data, parsed));
        if (data.startsWith(FULL_RESET)) await afterTypingElsewhere(agent);
      },
      () => this.#attachAgain(),
    );
    xterm.loadAddon(this.#fit);
    xterm.loadAddon(this.search);
    countWidthsAsAgentsDo(xterm.unicode);
    followClusterMode(xterm);
    guardParser(xterm);
    swallowQueries(xterm.parser);
    connectClipboard(xterm, this.#element, hostOf(agent));
    detectLinks(xterm, agent, (link) => this.overlays.setState({ link }));
    // Some agents erase the scrollback to redraw it. What the user has scrolled up to read stays.
    xterm.parser.registerCsiHandler({ final: 'J' }, ([part]) => {
      const { viewportY, baseY } = xterm.buffer.active;
      return part === ERASE_SCROLLBACK && viewportY < baseY;
    });
    const firstText = xterm.onRender(() => {
      if (xterm.buffer.active.cursorX === 0) return;
      performance.mark(FIRST_TEXT_MARK);
      firstText.dispose();
    });
    xterm.onKey(() => noteKey(agent));
    xterm.onData((data) => type({ agent, data }));
    xterm.onBinary((data) => type({ agent, data, binary: true }));
  }

  get shown(): boolean {
    return this.#hide !== undefined;
  }

  /** `onFreeEdge` hears where an overlay would hide least of what the program wrote last. */
  show(host: HTMLElement, onFreeEdge: (edge: Edge) => void): void {
    this.hide();
    const { xterm, agent } = this;
    host.append(this.#element);
    if (!xterm.element) {
      xterm.open(this.#element);
      filterKeys(xterm, () => tell('terminal.newline', { agent }));
    }
    onFreeEdge(this.#freeEdge());
    const renders = xterm.onRender(() => onFreeEdge(this.#freeEdge()));
    const stopWatching = watchAppearance(() => this.#restyle());
    const resizes = new ResizeObserver(() => this.#takeSize());
    resizes.observe(host);
    this.#restyle();

    this.#hide = () => {
      this.#attached = false;
      tell('terminal.hide', { viewer: this.#viewer }, hostOf(agent));
      resizes.disconnect();
      stopWatching();
      renders.dispose();
      this.#webgl.stop();
      this.overlays.setState({ link: null });
      this.#element.remove();
    };
  }

  hide(): void {
    this.#hide?.();
    this.#hide = undefined;
  }

  focus(): void {
    this.xterm.focus();
  }

  dispose(): void {
    this.hide();
    this.#stopListening();
    this.xterm.dispose();
  }

  #restyle(): void {
    this.xterm.options = appearance();
    if (useSettings.getState().terminal.webgl) this.#webgl.start();
    else this.#webgl.stop();
    // Until it is attached, the layout may still be settling.
    if (this.#attached) requestAnimationFrame(() => this.#takeSize());
  }

  /** After a break in the link, the core has forgotten that this view is shown. */
  #attachAgain(): void {
    this.#attached = false;
    if (this.shown) this.#takeSize();
  }

  /** The first size attaches, since a snapshot is only right at the size it was taken for. */
  #takeSize(): void {
    if (this.#element.clientWidth === 0 || this.#element.clientHeight === 0) return;
    this.#fit.fit();
    const size = { cols: this.xterm.cols, rows: this.xterm.rows };
    if (this.#attached) tell('terminal.resize', { agent: this.agent, ...size });
    else tell('terminal.show', { viewer: this.#viewer, ...size }, hostOf(this.agent));
    this.#attached = true;
  }

  /** An agent's dialog and composer are the last things it wrote: at the bottom, once the screen has filled. */
  #freeEdge(): Edge {
    const { rows, buffer } = this.xterm;
    for (let y = rows - 1; y >= rows * 0.6; y--) {
      const line = buffer.active.getLine(buffer.active.baseY + y);
      if (line?.translateToString().trim()) return 'top';
    }
    return 'bottom';
  }
}

/** Keys for a pane that has just gone, or that says it is unreachable, are no news. Keys that a stuck program cannot be given are. */
function type(keys: Input<'terminal.type'>): void {
  request('terminal.type', keys).catch((refusal: Refusal) => {
    if (refusal.code === 'conflict') complain(refusal);
  });
}
