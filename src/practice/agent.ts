/** The practice agent's behaviour: what keys do, and how a script becomes a turn with its hooks. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { LABELS } from '../main/providers/practice/answers.ts';
import type { PracticeHook, PracticeRequest } from '../main/providers/practice/hooks.ts';
import { Dialog, type Reply } from './dialog.ts';
import { Draft, type Piece } from './draft.ts';
import type { Key } from './keys.ts';
import type { View } from './panel.ts';
import { race, type Script, type Stage, scriptFor, startsRace, WELCOME } from './scripts.ts';
import { styled } from './style.ts';
import type { Entry } from './transcript.ts';

export interface Host {
  /** Resolves once the hook has been answered. Hooks arrive in the order of these calls. */
  hook(hook: PracticeHook): Promise<void>;
  report(summary: string): Promise<void>;
  changed(): void;
  exit(): void;
}

interface Turn {
  readonly interruption: AbortController;
  readonly startedAt: number;
  label: string;
  lastMessage: string | null;
}

export class Agent {
  entries: Entry[] = [{ kind: 'banner', text: WELCOME }];
  readonly #host: Host;
  readonly #draft = new Draft();
  readonly #queue: Piece[] = [];
  readonly #dialogs: Dialog[] = [];
  /** The details of the requests that were allowed for the session. */
  readonly #allowed = new Set<string>();
  #turn: Turn | null = null;

  constructor(host: Host) {
    this.#host = host;
  }

  get view(): View {
    const turn = this.#turn;
    return {
      activity: turn && { label: turn.label, elapsedMs: performance.now() - turn.startedAt },
      queue: this.#queue,
      draft: this.#draft,
      dialog: this.#dialogs[0] ?? null,
    };
  }

  print(entry: Entry): void {
    this.entries.push(entry);
    this.#host.changed();
  }

  press(key: Key): void {
    const [dialog] = this.#dialogs;
    if (dialog) this.#choose(dialog, key);
    else this.#compose(key);
    this.#host.changed();
  }

  #choose(dialog: Dialog, key: Key): void {
    if (key.name === 'cancel' || (key.name === 'escape' && !dialog.words)) this.#interrupt();
    else dialog.press(key);
  }

  #compose(key: Key): void {
    const quits = key.name === 'cancel' || key.name === 'end_of_input';
    if (key.name === 'enter') this.#submit();
    else if (key.name === 'escape' || (key.name === 'cancel' && this.#turn)) this.#interrupt();
    else if (quits && this.#draft.isEmpty) this.#host.exit();
    else this.#draft.edit(key.name === 'cancel' ? { name: 'clear' } : key);

    if (key.name === 'paste' && startsRace(key.text)) {
      if (this.#turn) void this.#perform(race, this.#turn);
      else void this.#takeTurn(race, { event: 'wake' });
    }
  }

  #submit(): void {
    const prompt = this.#draft.take();
    const [, command] = /^\s*\/([\w-]+)(?:\s|$)/.exec(prompt.text) ?? [];
    if (command) this.#runCommand(command);
    else if (prompt.text.trim()) this.#queue.push(prompt);
    this.#takeNext();
  }

  #runCommand(command: string): void {
    if (command === 'exit' || command === 'quit') this.#host.exit();
    else if (command === 'clear' || command === 'new') this.entries = [];
    else if (command === 'help') this.print({ kind: 'banner', text: WELCOME });
    else this.print({ kind: 'note', text: `There is no /${command} here, only /help, /clear and /exit.` });
  }

  #interrupt(): void {
    this.#turn?.interruption.abort();
    for (const dialog of [...this.#dialogs]) dialog.close(null);
  }

  #takeNext(): void {
    const prompt = this.#turn ? undefined : this.#queue.shift();
    if (!prompt) return;
    this.entries.push({ kind: 'prompt', text: styled('bold', prompt.shown) });
    void this.#takeTurn(scriptFor(prompt.text), { event: 'prompt', text: prompt.text });
  }

  async #takeTurn(script: Script, opening: PracticeHook): Promise<void> {
    const turn: Turn = {
      interruption: new AbortController(),
      startedAt: performance.now(),
      label: 'Thinking',
      lastMessage: null,
    };
    this.#turn = turn;
    void this.#host.hook(opening);
    const result = await this.#perform(script, turn);
    if (result === 'interrupted') this.print({ kind: 'interrupted', text: 'Interrupted. What should I do instead?' });
    await this.#host.hook({ event: 'stop', result, message: turn.lastMessage });
    this.#turn = null;
    this.#takeNext();
    this.#host.changed();
  }

  async #perform(script: Script, turn: Turn): Promise<'success' | 'interrupted' | 'known_failure'> {
    try {
      await script(this.#stage(turn));
      return 'success';
    } catch (error) {
      if (!(error instanceof Error) || error.name === 'AbortError') return 'interrupted';
      this.print({ kind: 'error', text: error.message });
      return 'known_failure';
    }
  }

  #stage(turn: Turn): Stage {
    const { signal } = turn.interruption;
    return {
      work: (label, ms) => {
        turn.label = label;
        return sleep(ms, undefined, { signal });
      },
      say: (text) => {
        turn.lastMessage = text;
        this.print({ kind: 'reply', text });
      },
      show: (text, output, kind = 'tool') => this.print({ kind, text, output }),
      report: async () => {
        await this.#host.report(turn.lastMessage ?? '');
        this.print({ kind: 'tool', text: 'Report the task', output: 'Completed' });
      },
      ask: async (request, mode) => {
        if (this.#allowed.has(request.detail)) return [{ chosen: [LABELS.yes], words: null }];
        const call = randomUUID();
        try {
          if (mode !== 'sudden') await this.#host.hook({ event: 'pre_tool', call });
          signal.throwIfAborted();
          void this.#host.hook({ event: 'permission', call, request });
          const replies = await this.#openDialog(request);
          if (replies[0]?.chosen.includes(LABELS.session)) this.#allowed.add(request.detail);
          return replies;
        } finally {
          void this.#host.hook({ event: 'result', call });
        }
      },
    };
  }

  #openDialog(request: PracticeRequest): Promise<Reply[]> {
    return new Promise((resolve, reject) => {
      const dialog = new Dialog(request, (replies) => {
        this.#dialogs.splice(this.#dialogs.indexOf(dialog), 1);
        if (replies === null) reject(AbortSignal.abort().reason);
        else resolve(replies);
      });
      this.#dialogs.push(dialog);
      this.#host.changed();
    });
  }
}
