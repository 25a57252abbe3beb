/** What was said to and by the agents, and which panes were closed: kept, searched and cleared. */
import type { Clock } from '../../shared/clock.ts';
import type { ClosedPane, ConversationView, FoundConversation, PastMessage, PastPane } from '../../shared/history.ts';
import { OneAtATime } from '../../shared/one-at-a-time.ts';
import { Refusal } from '../../shared/refusal.ts';
import { snippetOf, termsOf } from '../../shared/words.ts';
import { textOf } from '../agents/fates.ts';
import type { Registry, SaidIn } from '../agents/registry.ts';
import type { SavedPane } from '../agents/starter.ts';
import { builtIn } from '../providers/registry.ts';
import type { SettingsFile } from '../settings/file.ts';
import { unattended } from '../store/collection.ts';
import { Topic } from '../store/news.ts';
import type { Store } from '../store/store.ts';
import { type Closed, ClosedPanes } from './closed-panes.ts';
import { BOUNDS, type Conversation, Conversations } from './conversations.ts';

/** Another service that holds prompts or replies once it is done with them. They go when the history does. */
export interface Copies {
  /** Those that `erase` may take. */
  erasable(): string[];
  erase(isToGo: (text: string) => boolean): void;
}

export class History {
  /** The list of closed panes is different, or text has been erased. */
  readonly changed: Topic<'closed_panes' | 'erased'>;
  readonly #store: Store;
  /** The store that holds the conversations: `history.db`. */
  readonly #archive: Store;
  /** Changes to the archive. One that comes during an erasure has to wait for it. */
  readonly #changes = new OneAtATime();
  /** Each search takes a thread. */
  readonly #searches = new OneAtATime();
  readonly #settings: SettingsFile;
  readonly #agents: Registry;
  readonly #copies: readonly Copies[];
  readonly #calendar: Clock;
  readonly #conversations: Conversations;
  readonly #closed: ClosedPanes;

  constructor(
    store: Store,
    archive: Store,
    settings: SettingsFile,
    agents: Registry,
    copies: readonly Copies[],
    calendar: Clock,
  ) {
    this.changed = new Topic(store.news);
    this.#store = store;
    this.#archive = archive;
    this.#settings = settings;
    this.#agents = agents;
    this.#copies = copies;
    this.#calendar = calendar;
    this.#conversations = new Conversations(archive, BOUNDS);
    this.#closed = new ClosedPanes(store.database);
    agents.said.on((said) => void this.#keepMessage(said).catch(console.error));
    agents.closedAs.on((pane) => this.#keepClosed(withoutFirstPrompt(pane)));
  }

  get isOn(): boolean {
    return this.#settings.current.history.enabled;
  }

  /** With a blank query, the latest conversations. */
  async search(query: string, limit: number): Promise<FoundConversation[]> {
    if (query.trim() === '')
      return this.#conversations.latest(limit).map((each) => ({ ...this.#view(each), match: null }));
    const terms = termsOf(query);
    const found = await this.#searches.run(() => this.#conversations.search(terms, limit));
    return found.map(({ conversation, message }) => ({
      ...this.#view(conversation),
      match: message && { id: message.id, role: message.role, at: message.at, snippet: snippetOf(message.text, terms) },
    }));
  }

  read(id: string, limit?: number, around?: number): ConversationView & { messages: PastMessage[] } {
    return { ...this.#view(this.conversation(id)), messages: this.#conversations.messagesOf(id, limit, around) };
  }

  conversation(id: string): Conversation {
    const conversation = this.#conversations.get(id);
    if (!conversation) throw new Refusal('not_found', `The history has no conversation "${id}".`);
    return conversation;
  }

  get closed(): Closed[] {
    return this.#closed.list();
  }

  closedPanes(): ClosedPane[] {
    return this.closed.map(({ pane, closedAt }) => ({
      id: pane.id,
      ...describe(pane),
      title: this.#conversations.of(pane)?.title ?? null,
      closed_at: closedAt,
    }));
  }

  noteReopened(pane: SavedPane): void {
    note(this.#store, () => this.#closed.remove(pane));
    this.changed.publish('closed_panes');
  }

  noteRefusal(pane: SavedPane): void {
    note(this.#store, () => this.#closed.noteRefusal(pane));
  }

  forget(id: string): Promise<void> {
    return this.#erasing(async () => {
      const { pane } = this.conversation(id);
      const quoted = await this.#conversations.quotedIn(
        id,
        this.#copies.flatMap((copies) => copies.erasable()),
      );
      // The conversation goes last, since its copies could not be found without it.
      this.#store.erase(() => {
        for (const copies of this.#copies) copies.erase((text) => quoted.has(text));
        this.#closed.remove(pane);
      });
      await this.#conversations.erase(id);
    });
  }

  clear(): Promise<void> {
    return this.#erasing(async () => {
      this.#store.erase(() => {
        for (const copies of this.#copies) copies.erase(() => true);
        this.#closed.clear();
      });
      await this.#conversations.eraseAll();
    });
  }

  /** Resolves when every search and change that was asked for has ended. */
  async idle(): Promise<void> {
    await this.#searches.run(() => {});
    await this.#changes.run(() => {});
  }

  /** One that fails may have erased a part. */
  #erasing(erase: () => Promise<void>): Promise<void> {
    return this.#changes.run(erase).finally(() => this.changed.publish('erased'));
  }

  /** A message outside any conversation is not kept, since nothing could be resumed from it. */
  async #keepMessage({ pane, role, text: told }: SaidIn): Promise<void> {
    if (!this.isOn || pane.conversation === null) return;
    const at = this.#now;
    const text = (await textOf(told))?.trim();
    if (text)
      this.#archiving(() => this.#conversations.add(withoutFirstPrompt(pane), describe(pane).label, role, text, at));
  }

  #keepClosed(pane: SavedPane): void {
    if (!this.isOn) return;
    note(this.#store, () => this.#closed.add(pane, this.#now));
    this.#archiving(() => this.#conversations.notePane(pane, describe(pane).label));
    this.changed.publish('closed_panes');
  }

  #archiving(write: () => void): void {
    void this.#changes.run(() => note(this.#archive, write));
  }

  #view({ id, title, updatedAt, messageCount, pane }: Conversation): ConversationView {
    const open = this.#agents.inConversationOf(pane);
    return {
      id,
      ...describe(pane),
      name: open?.name ?? pane.spec.name,
      conversation: pane.conversation ?? '',
      title,
      updated_at: updatedAt,
      message_count: messageCount,
      agent_id: open?.id ?? null,
    };
  }

  get #now(): string {
    return new Date(this.#calendar.now()).toISOString();
  }
}

/** A reply may be found only after the core has stopped. */
function note(store: Store, write: () => void): void {
  if (store.database.isOpen) unattended(() => store.note(write));
}

function describe({ spec: { name, profile, cwd } }: SavedPane): PastPane {
  const { label = profile, isAgent = true } = builtIn(profile) ?? {};
  return { name, profile, label, is_agent: isAgent, cwd };
}

/** A prompt on an agent's command line is never sent again, and must not outlast the conversation that it began. */
function withoutFirstPrompt(pane: SavedPane): SavedPane {
  const { profile, command, headless } = pane.spec;
  const provider = builtIn(profile);
  if (!command || headless || !provider?.isInteractive?.(command)) return pane;
  return { ...pane, spec: { ...pane.spec, command: [...(provider.resume?.(command, null) ?? command)] } };
}
