/** Keeps the notice board current, with or without a window. */
import { EventEmitter } from 'node:events';
import { app, BrowserWindow } from 'electron';
import type { RecordedEvent } from '../../shared/events.ts';
import type { Pane } from '../agents/pane.ts';
import type { Registry } from '../agents/registry.ts';
import type { EventLog } from '../store/event-log.ts';
import type { Notice } from './notice.ts';
import { NoticeBoard, type Subject } from './notice-board.ts';
import type { HandlersOf } from './requests.ts';

export class Attention extends EventEmitter<{ notices: [ReadonlyMap<string, Notice>]; unread: [string[]] }> {
  readonly #board = new NoticeBoard();
  readonly #agents: Registry;
  readonly #events: EventLog;
  #onScreen: string[] = [];
  #toldUnread = '';
  #badge = 0;
  #telling: NodeJS.Immediate | undefined;

  constructor(agents: Registry, events: EventLog) {
    super();
    this.#agents = agents;
    this.#events = events;
    agents.on('changed', this.#see).on('closed', this.#forget);
    events.on('event', this.#hear);
    app
      .on('window-all-closed', this.#hide)
      .on('browser-window-focus', this.#watch)
      .on('browser-window-blur', this.#watch);
  }

  get unread(): string[] {
    return [...this.#board.unread];
  }

  readonly handlers: HandlersOf<'attention'> = {
    'attention.show': ({ agents }) => this.#show(agents),
    'attention.unread': () => this.unread,
  };

  /** The panes that the window shows. They count as looked at only while it has the focus. */
  #show(agents: string[]): void {
    this.#onScreen = agents;
    this.#watch();
  }

  dispose(): void {
    this.#agents.off('changed', this.#see).off('closed', this.#forget);
    this.#events.off('event', this.#hear);
    app
      .off('window-all-closed', this.#hide)
      .off('browser-window-focus', this.#watch)
      .off('browser-window-blur', this.#watch);
    clearImmediate(this.#telling);
    this.removeAllListeners();
  }

  readonly #hide = (): void => this.#show([]);

  readonly #watch = (): void => {
    this.#board.watch(new Set(BrowserWindow.getFocusedWindow() ? this.#onScreen : []), Date.now());
    this.#tellSoon();
  };

  readonly #see = (pane: Pane): void => {
    this.#board.see(subjectOf(pane));
    this.#tellSoon();
  };

  readonly #hear = (event: RecordedEvent): void => {
    const pane = this.#agents.list().find(({ id }) => id === event.agent_id);
    if (!pane) return;
    this.#board.hear(event, subjectOf(pane));
    this.#tellSoon();
  };

  readonly #forget = ({ id }: Pane): void => {
    this.#board.forget(id);
    this.#tellSoon();
  };

  /** Changes come under a pane's lock, and showing a notification can block on the desktop's daemon. */
  #tellSoon(): void {
    this.#telling ??= setImmediate(() => {
      this.#telling = undefined;
      this.emit('notices', this.#board.notices);
      if (this.#toldUnread !== this.unread.join()) this.emit('unread', this.unread);
      this.#toldUnread = this.unread.join();
      const { count } = this.#board;
      if (count !== this.#badge) app.setBadgeCount(count);
      this.#badge = count;
    });
  }
}

function subjectOf(pane: Pane): Subject {
  return { view: pane.view(), lastMessage: pane.lastMessage() };
}
