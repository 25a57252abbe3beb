/**
 * The caller's end of a connection to a core in another process, over a byte stream with a line of JSON for each message.
 * It only makes calls and takes their answers: no message lets the other end ask for anything.
 */
import type { Readable, Writable } from 'node:stream';
import { z } from 'zod';
import { Alarm, systemClock } from '../../shared/clock.ts';
import { type AnyTable, Connection } from '../../shared/connection.ts';
import { CoreView } from '../../shared/core.ts';
import { ErrorCode, RefusalDetails } from '../../shared/prompts.ts';
import { Refusal } from '../../shared/refusal.ts';
import { orElse } from '../terminal/or-else.ts';
import { BEAT_MS, lineOf, readLines, SILENCE_MS } from './lines.ts';

const Word = z.string().regex(/^[\w.+-]{1,64}$/);

/** A core's first line. Every version must be able to read every other's. */
export const Hello = z.object({
  kind: z.literal('hello'),
  version: Word,
  build: Word,
  core: CoreView.shape.kind,
  home: z.string(),
});
export type Hello = z.infer<typeof Hello>;

const Message = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('reply'), id: z.int(), value: z.unknown().optional() }),
  z.object({
    kind: z.literal('refusal'),
    id: z.int(),
    code: ErrorCode,
    message: z.string(),
    details: RefusalDetails,
    facts: z.array(z.string()),
  }),
  z.object({ kind: z.literal('fault'), id: z.int(), message: z.string() }),
  z.object({ kind: z.literal('item'), id: z.int(), item: z.unknown(), paced: z.boolean() }),
  // The core was told to stop, so it must not be started again unasked.
  z.object({ kind: z.literal('stopped') }),
]);

/** The call may or may not have been carried out. */
export class LinkBroke extends Refusal {
  constructor(peer: string) {
    super(
      'unavailable',
      `The link to ${peer} broke before it answered. Look whether it was done before you try again.`,
    );
  }
}

export interface Wire {
  /** What to call the other end. */
  readonly peer: string;
  readonly input: Readable;
  readonly output: Writable;
  /** It leads to `interlock attach` over a network, which can fail with no sign but silence. */
  readonly beats: boolean;
}

export class Link {
  readonly connection: Connection<AnyTable>;
  /** Null if the link ends first. */
  readonly hello: Promise<Hello | null>;
  readonly ended: Promise<'stopped' | 'broke'>;
  readonly #wire: Wire;
  readonly #hello = Promise.withResolvers<Hello | null>();
  readonly #ended = Promise.withResolvers<'stopped' | 'broke'>();
  readonly #silence = new Alarm(systemClock, () => this.close());
  #beat: NodeJS.Timeout | undefined;
  #stage: 'greeting' | 'open' | 'closed' = 'greeting';

  constructor(wire: Wire) {
    const { input, output } = wire;
    this.#wire = wire;
    this.hello = this.#hello.promise;
    this.ended = this.#ended.promise;
    this.connection = new Connection((message) => output.write(lineOf(message)));
    readLines(input, (line) => this.#take(orElse(() => JSON.parse(line), null)));
    input.on('data', () => this.#noteHeard()).on('close', () => this.close());
    for (const stream of [input, output]) stream.on('error', () => {});
  }

  get isOpen(): boolean {
    return this.#stage === 'open';
  }

  close(how: 'stopped' | 'broke' = 'broke'): void {
    if (this.#stage === 'closed') return;
    this.#stage = 'closed';
    clearInterval(this.#beat);
    this.#silence.clear();
    this.#wire.output.end();
    this.#wire.input.destroy();
    this.#hello.resolve(null);
    this.#ended.resolve(how);
    this.connection.close(new LinkBroke(this.#wire.peer));
  }

  #take(sent: unknown): void {
    if (this.#stage === 'greeting') return void this.#greet(sent);
    const { data: message } = Message.safeParse(sent);
    if (!message || message.kind === 'stopped') return void this.close(message?.kind);
    try {
      this.connection.receive(message);
    } catch (error) {
      // A stream has gone on with an item that its listener cannot use.
      console.error(`interlock: ${(error as Error).message}`);
      this.close();
    }
  }

  /** Whatever comes before the greeting was printed by the far shell's start-up files. */
  #greet(sent: unknown): void {
    const { data: hello } = Hello.safeParse(sent);
    if (!hello) return;
    this.#stage = 'open';
    if (this.#wire.beats) this.#beat = setInterval(() => this.#wire.output.write('\n'), BEAT_MS);
    this.#hello.resolve(hello);
  }

  #noteHeard(): void {
    if (this.#wire.beats && this.isOpen) this.#silence.set(systemClock.now() + SILENCE_MS);
  }
}
