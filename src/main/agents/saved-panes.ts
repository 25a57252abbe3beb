/** The record of each open pane, from which the next start opens it again. */
import { isDeepStrictEqual } from 'node:util';
import { Alarm, systemClock } from '../../shared/clock.ts';
import { type Collection, unattended } from '../store/collection.ts';
import type { Store } from '../store/store.ts';
import type { Pane } from './pane.ts';
import { SavedPane, withoutStartOptions } from './starter.ts';

const DELETE_AGAIN_MS = 1000;

export class SavedPanes {
  readonly records: Collection<SavedPane>;
  /** Closed panes whose records the disk would not let go. */
  readonly #undeleted = new Set<string>();
  readonly #nextTry = new Alarm(systemClock, () => this.#deleteClosed());
  #isStopped = false;

  constructor(store: Store) {
    this.records = store.collection('panes', SavedPane);
  }

  /** Notes what has changed. A size changes many times in one drag, so it is not by itself worth a write to disk. */
  update(pane: Pane, origin: SavedPane, { size }: { size: boolean }): void {
    const last = this.records.get(pane.id);
    if (!last) return;
    const now = snapshot(pane, origin);
    const compared = size ? last : { ...last, spec: { ...last.spec, ...pane.terminal.size } };
    if (!isDeepStrictEqual(now, compared)) unattended(() => this.records.note(now));
  }

  /** Deletes a closed pane's record: now, or on a full disk once there is room. */
  forget(id: string): void {
    this.#undeleted.add(id);
    this.#deleteClosed();
  }

  /** Tries the deletions that are left for a last time. */
  stop(): void {
    this.#isStopped = true;
    this.#deleteClosed();
  }

  #deleteClosed(): void {
    for (const id of this.#undeleted) {
      if (!this.records.get(id) || unattended(() => this.records.delete(id)) === null) this.#undeleted.delete(id);
    }
    if (this.#undeleted.size > 0 && !this.#isStopped) this.#nextTry.set(systemClock.now() + DELETE_AGAIN_MS);
    else this.#nextTry.clear();
  }
}

/** The pane as it is now. One with a conversation typed into its shell comes back as that agent. */
export function snapshot(pane: Pane, { spec }: SavedPane): SavedPane {
  const { id, name, profile, cwd, conversation } = pane.view();
  const typed = conversation && pane.typedCommand ? { profile, command: [...pane.typedCommand] } : null;
  return {
    id,
    spec: { ...(typed ? withoutStartOptions(spec) : spec), ...typed, name, cwd, ...pane.terminal.size },
    conversation,
    cut_short: pane.turnUnfinished,
  };
}
