/** Keeps the desktop's native notifications and the app's badge in step with the notice board. */
import { app, Notification } from 'electron';
import type { Settings } from '../../shared/settings.ts';
import type { Attention } from '../attention/attention.ts';
import { escapeMarkup, isWanted, type Notice } from '../attention/notice.ts';
import type { MainWindow } from './window.ts';

export class Notifications {
  /** Null for a notice that the settings kept quiet. Holding the others keeps their click handlers from being collected. */
  readonly #shown = new Map<Notice, Notification | null>();
  readonly #settings: { readonly current: Settings };
  readonly #window: MainWindow;
  readonly #disposed = new AbortController();
  #update: NodeJS.Immediate | undefined;
  #badge = 0;

  constructor(attention: Attention, settings: { readonly current: Settings }, window: MainWindow) {
    this.#settings = settings;
    this.#window = window;
    // What was there before the window opened is told in the window.
    for (const notice of attention.board.notices.values()) this.#shown.set(notice, null);
    attention.changed.on((board) => {
      // Showing a notification can block on the desktop's daemon, so replies to hooks and keys go out first.
      this.#update ??= setImmediate(() => {
        this.#update = undefined;
        this.#match(board.notices);
        if (board.count !== this.#badge) app.setBadgeCount(board.count);
        this.#badge = board.count;
      });
    }, this.#disposed.signal);
  }

  dispose(): void {
    this.#disposed.abort();
    clearImmediate(this.#update);
    this.#match(new Map());
  }

  #match(standing: ReadonlyMap<string, Notice>): void {
    for (const [notice, notification] of this.#shown) {
      if (standing.get(notice.cause) === notice) continue;
      notification?.close();
      this.#shown.delete(notice);
    }
    for (const notice of standing.values()) if (!this.#shown.has(notice)) this.#shown.set(notice, this.#show(notice));
  }

  /** It has no buttons, so all that a click can do is lead to the pane. */
  #show(notice: Notice): Notification | null {
    const { notifications: wishes } = this.#settings.current;
    if (!isWanted(notice, wishes)) return null;
    const body = process.platform === 'linux' ? escapeMarkup(notice.body) : notice.body;
    const notification = new Notification({ title: notice.title, body, silent: !wishes.sound });
    notification.on('click', () => this.#window.present({ kind: 'reveal', agent: notice.agent }));
    // From Electron 42, macOS shows none for an app that is not signed.
    notification.on('failed', () => this.#window.tell({ kind: 'problem', message: `${notice.title}. ${notice.body}` }));
    notification.show();
    return notification;
  }
}
