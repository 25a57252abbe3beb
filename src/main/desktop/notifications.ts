/** Keeps the desktop's native notifications in step with the notices that stand. */
import { Notification } from 'electron';
import type { Settings } from '../../shared/settings.ts';
import { escapeMarkup, isWanted, type Notice } from './notice.ts';

export class Notifications {
  /** Null for a notice that the settings kept quiet. Holding the others keeps their click handlers from being collected. */
  readonly #shown = new Map<Notice, Notification | null>();
  readonly #settings: { readonly current: Settings };
  readonly #reveal: (agent: string) => void;

  constructor(settings: { readonly current: Settings }, reveal: (agent: string) => void) {
    this.#settings = settings;
    this.#reveal = reveal;
  }

  match(standing: ReadonlyMap<string, Notice>): void {
    for (const [notice, notification] of this.#shown) {
      if (standing.get(notice.cause) === notice) continue;
      notification?.close();
      this.#shown.delete(notice);
    }
    for (const notice of standing.values()) if (!this.#shown.has(notice)) this.#shown.set(notice, this.#show(notice));
  }

  dispose(): void {
    this.match(new Map());
  }

  /** It has no buttons, so all that a click can do is lead to the pane. */
  #show(notice: Notice): Notification | null {
    const { notifications: wishes } = this.#settings.current;
    if (!isWanted(notice, wishes)) return null;
    const body = process.platform === 'linux' ? escapeMarkup(notice.body) : notice.body;
    const notification = new Notification({ title: notice.title, body, silent: !wishes.sound });
    notification.on('click', () => this.#reveal(notice.agent));
    notification.show();
    return notification;
  }
}
