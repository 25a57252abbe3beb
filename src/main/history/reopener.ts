/** The way back to a closed pane or a past conversation. No conversation is ever opened twice. */
import type { Reopened } from '../../shared/history.ts';
import { OneAtATime } from '../../shared/one-at-a-time.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Registry } from '../agents/registry.ts';
import type { SavedPane } from '../agents/starter.ts';
import type { History } from './history.ts';

export class Reopener {
  readonly #history: History;
  readonly #agents: Registry;
  /** So that a second press of the key sees what the first has opened. */
  readonly #reopenings = new OneAtATime();

  constructor(history: History, agents: Registry) {
    this.#history = history;
    this.#agents = agents;
  }

  /** By its id or its name, or else the last that was closed. */
  reopen(idOrName: string | undefined): Promise<Reopened> {
    return this.#reopenings.run(() =>
      this.#bringBack(idOrName === undefined ? this.#lastClosed() : this.#closedAs(idOrName)),
    );
  }

  resume(conversationId: string): Promise<Reopened> {
    return this.#reopenings.run(() => this.#bringBack(this.#history.conversation(conversationId).pane));
  }

  /** A pane that was refused is passed over, or it would stand in the way of all that were closed before it. */
  #lastClosed(): SavedPane {
    const { closed, isOn } = this.#history;
    const last = closed.find(({ wasRefused }) => !wasRefused) ?? closed[0];
    if (last) return last.pane;
    const why = isOn ? '' : ' The history is switched off in the settings.';
    throw new Refusal('not_found', `There is no closed pane to reopen.${why}`);
  }

  #closedAs(idOrName: string): SavedPane {
    const found = this.#history.closed.find(({ pane }) => pane.id === idOrName || pane.spec.name === idOrName);
    if (!found) throw new Refusal('not_found', `There is no closed pane "${idOrName}".`);
    return found.pane;
  }

  async #bringBack(saved: SavedPane): Promise<Reopened> {
    try {
      // The agent that was closed may still be writing to its conversation.
      if (!this.#agents.inConversationOf(saved)) await this.#agents.untilClosed();
      const open = this.#agents.inConversationOf(saved);
      const isRunning = open?.view().exit_code === null;
      if (open && !isRunning) await this.#agents.restart(open.id);
      const { id, name } = open ?? (await this.#agents.reopen(saved));
      this.#history.noteReopened(saved);
      return { id, name, already_open: isRunning };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#history.noteRefusal(saved);
      throw new Refusal(error.code, `${saved.spec.name} cannot be reopened. ${error.message}`);
    }
  }
}
