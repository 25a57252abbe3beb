/** Keeps the notice board current, with or without a window. */

import { isDeepStrictEqual } from 'node:util';
import type { Clock } from '../../shared/clock.ts';
import { newId } from '../../shared/ids.ts';
import type { Notices, Showing } from '../../shared/notices.ts';
import { withoutShellCommand } from '../../shared/titles.ts';
import type { Pane } from '../agents/pane.ts';
import type { Registry } from '../agents/registry.ts';
import type { EventLog } from '../store/event-log.ts';
import type { Memory } from '../store/memory.ts';
import { type News, Topic } from '../store/news.ts';
import { describeNews, type Notice } from './notice.ts';
import { NoticeBoard, type Subject } from './notice-board.ts';

export class Attention {
  readonly board = new NoticeBoard();
  readonly noticesChanged: Topic<Notices>;
  /** The ids of the agents with unread news, whenever those are others. */
  readonly unreadChanged: Topic<string[]>;
  readonly #news: News;
  readonly #clock: Clock;
  readonly #memory: Memory;
  /** What each window shows, the latest last. */
  readonly #watchers = new Set<Showing>();
  readonly #noticeIds = new WeakMap<Notice, string>();
  #unread: string[] = [];
  #published: Notices | undefined;
  #saved: unknown;
  /** A core has crashed since a window was last open. */
  #hasCrashed = false;

  constructor(news: News, events: EventLog, agents: Registry, clock: Clock, memory: Memory) {
    this.noticesChanged = new Topic(news);
    this.unreadChanged = new Topic(news);
    this.#news = news;
    this.#clock = clock;
    this.#memory = memory;
    this.board.keepIn(memory);
    this.#hasCrashed = memory.keep('crash', () => ({ hasCrashed: this.#hasCrashed })).hasCrashed;
    for (const pane of agents.list()) this.#showUnseenTurn(pane);
    agents.opened.on((pane) => this.#showUnseenTurn(pane));
    agents.changed.on((pane) => this.#changeFor(pane, () => this.board.see(subjectOf(pane))));
    agents.closed.on(({ id }) => this.#change(() => this.board.forget(id)));
    events.on((event) => {
      const pane = agents.find(event.agent_id);
      if (pane) this.#changeFor(pane, () => this.board.hear(event, subjectOf(pane), clock.now()));
    });
  }

  get notices(): Notices {
    const notices = Array.from(this.board.notices.values(), (notice) => {
      const { topic, agent, title, body } = notice;
      const id = this.#noticeIds.get(notice) ?? newId('ntc');
      this.#noticeIds.set(notice, id);
      return { id, topic, agent, title, body };
    });
    return { notices, count: this.board.count };
  }

  noteCrash(): void {
    this.#hasCrashed = true;
  }

  /** What to tell a user who has just opened the window, if anything. A crash is told once. */
  takeNews(): string | null {
    const headlines = describeNews(this.board.notices.values());
    const crash = this.#hasCrashed && 'Interlock crashed, and your panes kept running.';
    this.#hasCrashed = false;
    this.#memory.changed();
    return [crash, headlines && `While you were away: ${headlines}`].filter(Boolean).join(' ') || null;
  }

  /** The user is looking at these panes until the signal, which also comes when their window or its link goes. */
  watch(showing: Showing, until: AbortSignal): void {
    const look = (): void => {
      const all = [...this.#watchers];
      this.board.attended = all.findLast(({ attended }) => attended)?.attended;
      this.#change(() => this.board.watch(new Set(all.flatMap(({ agents }) => agents)), this.#clock.now()));
    };
    this.#watchers.add(showing);
    until.addEventListener('abort', () => this.#watchers.delete(showing) && look());
    look();
  }

  markSeen(pane: Pane, turnId?: string): void {
    this.#changeFor(pane, () => this.board.markSeen(pane.id, turnId));
  }

  #changeFor(pane: Pane, change: () => void): void {
    this.#change(change);
    this.#showUnseenTurn(pane);
  }

  #showUnseenTurn(pane: Pane): void {
    pane.showUnseenTurn(this.board.unseenTurns.get(pane.id) ?? null);
  }

  #change(change: () => void): void {
    change();
    this.#news.afterwards(this.#publish);
  }

  readonly #publish = (): void => {
    const unread = [...this.board.unread];
    if (unread.join() !== this.#unread.join()) this.unreadChanged.publish(unread);
    this.#unread = unread;
    const kept = [unread, [...this.board.notices.values()], [...this.board.unseenTurns]];
    if (!isDeepStrictEqual(kept, this.#saved)) this.#memory.changed();
    this.#saved = kept;
    const { notices } = this;
    if (!isDeepStrictEqual(notices, this.#published)) this.noticesChanged.publish(notices);
    this.#published = notices;
  };
}

/** The desktop keeps notifications, and may show them on a locked screen. */
function subjectOf(pane: Pane): Subject {
  return { view: withoutShellCommand(pane.view()), lastMessage: pane.lastMessage() };
}
