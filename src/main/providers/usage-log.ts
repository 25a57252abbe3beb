/** Follows the file in which an agent records its conversation, for the usage that it notes there and in no hook. */
import { type FSWatcher, statSync, watch } from 'node:fs';
import type { z } from 'zod';
import { orElse } from '../terminal/or-else.ts';
import { readBytes } from './agent-files.ts';
import type { Measures } from './hook-event.ts';
import type { RunningAgent } from './provider.ts';

/** The newest record of usage is near the end, unless a tool's long output has followed. The last figures then stand. */
const TAIL_BYTES = 256 * 1024;
/** An agent writes its records in bursts. */
const BURST_MS = 100;

/** One kind of line in such a file. Only lines that hold `marker` are parsed. */
export interface UsageRecord {
  readonly marker: string;
  readonly shape: z.ZodType<Measures>;
}

export class UsageLog {
  readonly #record: UsageRecord;
  readonly #agent: RunningAgent;
  #file: string | null = null;
  #watcher: FSWatcher | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(record: UsageRecord, agent: RunningAgent) {
    this.#record = record;
    this.#agent = agent;
    this.follow(agent.memory.keep('usage log', () => ({ file: this.#file })).file);
  }

  /** Call it at each hook, since the file may not have been there at the one before. */
  follow(file: string | null): void {
    if (!file) return;
    if (file !== this.#file || !this.#watcher) {
      this.#watcher?.close();
      this.#file = file;
      const options = { persistent: false, signal: this.#agent.ended };
      this.#watcher = orElse(() => watch(file, options, this.#readSoon).on('error', this.#readSoon), undefined);
    }
    this.#readSoon();
  }

  readonly #readSoon = (): void => {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      const measures = this.#file && !this.#agent.ended.aborted ? lastIn(this.#file, this.#record) : undefined;
      if (measures) this.#agent.tell([{ kind: 'usage_reported', measures, session: null, turn: null, subagent: null }]);
    }, BURST_MS).unref();
  };
}

function lastIn(file: string, { marker, shape }: UsageRecord): Measures | undefined {
  const tail = orElse(() => readBytes(file, Math.max(statSync(file).size - TAIL_BYTES, 0), TAIL_BYTES).toString(), '');
  for (const line of tail.split('\n').reverse()) {
    const measures = line.includes(marker) ? orElse(() => shape.parse(JSON.parse(line)), undefined) : undefined;
    if (measures) return measures;
  }
  return undefined;
}
