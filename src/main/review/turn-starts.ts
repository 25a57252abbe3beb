/** What each agent's repository held when its last turn began, so that the turn's own changes can be shown. */
import { mkdirSync, mkdtempSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Registry } from '../agents/registry.ts';
import { type Git, topOf } from '../git/git.ts';
import { deleteScratch, type Snapshot, takeSnapshot } from '../git/snapshot.ts';
import type { EventLog } from '../store/event-log.ts';
import type { Memory } from '../store/memory.ts';
import { orElse } from '../terminal/or-else.ts';

/** An agent's first tool call waits for the snapshot, so one that is slow or large is given up. */
const LONGEST_MS = 3000;
const MOST_BYTES = 128 * 1024 * 1024;

interface TurnStart {
  readonly top: string;
  readonly scratch: string;
  readonly snapshot: Snapshot;
}

export class TurnStarts {
  readonly #git: Git;
  readonly #root: string;
  readonly #memory: Memory;
  readonly #known = new Map<string, TurnStart>();
  readonly #underWay = new Map<string, Promise<void>>();

  constructor(events: EventLog, agents: Registry, git: Git, dataDir: string, memory: Memory) {
    this.#git = git;
    this.#root = join(dataDir, 'turns');
    this.#memory = memory;
    memory.keepMap('by pane', this.#known);
    // A reboot forgets them all, and a crash those that were under way.
    const wanted = new Set(this.#known.values().map(({ scratch }) => scratch));
    const found = orElse(() => readdirSync(this.#root), []).map((name) => join(this.#root, name));
    for (const scratch of found) if (!wanted.has(scratch)) void deleteScratch(scratch);
    events.on(({ kind, agent_id }) => {
      if (kind !== 'turn_started' && kind !== 'agent_closed') return;
      this.#drop(agent_id);
      const cwd = agents.find(agent_id)?.view().cwd;
      const top = cwd && topOf(cwd);
      if (top) this.#take(agent_id, top);
    });
  }

  of(paneId: string, top: string): Snapshot | undefined {
    const known = this.#known.get(paneId);
    return known?.top === top ? known.snapshot : undefined;
  }

  /** While this is pending, the pane's agent must not be let at its files. It never rejects. */
  underWay(paneId: string): Promise<void> | undefined {
    return this.#underWay.get(paneId);
  }

  #take(paneId: string, top: string): void {
    mkdirSync(this.#root, { recursive: true, mode: 0o700 });
    const scratch = mkdtempSync(join(this.#root, `${paneId}-`));
    const purpose = { scratch, mostBytes: MOST_BYTES, signal: AbortSignal.timeout(LONGEST_MS) };
    const taking = takeSnapshot(this.#git, top, purpose)
      .catch(() => null)
      .then((snapshot) => {
        const isWanted = this.#underWay.get(paneId) === taking;
        if (isWanted) this.#underWay.delete(paneId);
        if (!isWanted || !snapshot) return void deleteScratch(scratch);
        this.#known.set(paneId, { top, scratch, snapshot });
        this.#memory.changed();
      })
      .catch(console.error);
    this.#underWay.set(paneId, taking);
  }

  #drop(paneId: string): void {
    this.#underWay.delete(paneId);
    const known = this.#known.get(paneId);
    if (!known) return;
    this.#known.delete(paneId);
    this.#memory.changed();
    void deleteScratch(known.scratch);
  }
}
