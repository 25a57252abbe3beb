/** Keeps the desktop's native notifications and the app's badge in step with each machine's notice board. */
import { app, Notification } from 'electron';
import { HERE, hostOf, onHost } from '../../shared/host-names.ts';
import type { Machines } from '../../shared/machines.ts';
import type { Notices, NoticeView } from '../../shared/notices.ts';
import type { Settings } from '../../shared/settings.ts';
import { escapeMarkup, excerpt, isWanted } from '../attention/notice.ts';
import type { CoreConnection } from './table.ts';
import type { MainWindow } from './window.ts';

/** Of one other machine's notices, the latest. It must not be able to bury the desktop. */
const MOST_FROM_A_HOST = 20;

export class Notifications {
  readonly #boards = new Map<string, Notices>();
  /** By host and id. Null for a notice that was kept quiet. Holding the others keeps their click handlers from being collected. */
  readonly #shown = new Map<string, Notification | null>();
  /** The notices of a host whose link has broken. They are not told a second time when it is back. */
  readonly #told = new Map<string, Set<string>>();
  readonly #settings: { readonly current: Settings };
  readonly #window: MainWindow;
  readonly #disposed = new AbortController();
  #update: NodeJS.Immediate | undefined;
  #badge = 0;

  constructor(core: CoreConnection, machines: Machines, settings: { readonly current: Settings }, window: MainWindow) {
    this.#settings = settings;
    this.#window = window;
    machines.each((host, linked) => {
      core
        .on(host)
        .follow('notices.follow', {}, (board) => this.#take(host, board), linked)
        .catch(() => {});
      linked.addEventListener('abort', () => this.#take(host, null));
    }, this.#disposed.signal);
  }

  dispose(): void {
    this.#disposed.abort();
    clearImmediate(this.#update);
    this.#match();
  }

  /** `board` is null once the link to that machine has broken. */
  #take(host: string, board: Notices | null): void {
    const last = this.#boards.get(host);
    const countAsTold = ({ notices }: Notices): void => void this.#told.set(host, new Set(notices.map(({ id }) => id)));
    // What was here before the window opened is told in the window.
    if (board && !last && host === HERE) countAsTold(board);
    if (!board && last) countAsTold(last);
    if (!board) this.#boards.delete(host);
    else this.#boards.set(host, host === HERE ? board : { ...board, notices: board.notices.slice(-MOST_FROM_A_HOST) });
    // Showing a notification can block on the desktop's daemon, so replies to hooks and keys go out first.
    this.#update ??= setImmediate(() => {
      this.#update = undefined;
      this.#match();
      const count = this.#boards.values().reduce((sum, each) => sum + each.count, 0);
      if (count !== this.#badge) app.setBadgeCount(Math.min(count, 9999));
      this.#badge = count;
    });
  }

  #match(): void {
    const all = [...this.#boards].flatMap(([host, { notices }]) => notices.map((notice) => ({ host, notice })));
    const standing = new Map(all.map((each) => [onHost(each.host, each.notice.id), each]));
    for (const [key, notification] of this.#shown) {
      if (standing.has(key)) continue;
      notification?.close();
      this.#shown.delete(key);
    }
    for (const [key, { host, notice }] of standing) {
      if (!this.#shown.has(key)) this.#shown.set(key, this.#told.get(host)?.has(notice.id) ? null : this.#show(notice));
    }
  }

  /** It has no buttons, so all that a click can do is lead to the pane. A host's name comes first, so none can pass for this one. */
  #show(notice: NoticeView): Notification | null {
    const { notifications: wishes } = this.#settings.current;
    if (!isWanted(notice, wishes)) return null;
    const host = hostOf(notice.agent);
    const [title, words] = host
      ? [`${host}: ${excerpt(notice.title)}`, excerpt(notice.body)]
      : [notice.title, notice.body];
    const body = process.platform === 'linux' ? escapeMarkup(words) : words;
    const notification = new Notification({ title, body, silent: !wishes.sound });
    notification.on('click', () => this.#window.present({ kind: 'reveal', agent: notice.agent }));
    // From Electron 42, macOS shows none for an app that is not signed.
    notification.on('failed', () => this.#window.tell({ kind: 'problem', message: `${title}. ${words}` }));
    notification.show();
    return notification;
  }
}
