/** The practice agent's behaviour: what keys do, and how a script becomes a turn with its hooks. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PracticeHook, PracticeRequest } from '../main/providers/practice/hooks.ts';
import { Draft, type Piece } from './draft.ts';
import type { PostHook } from './hook-poster.ts';
import type { Key } from './keys.ts';
import type { View } from './panel.ts';
import { race, type Script, type Stage, scriptFor, startsRace, WELCOME } from './scripts.ts';
import { styled } from './style.ts';
import type { Entry } from './transcript.ts';

export interface Host {
  /** Resolves once the hook has been answered. Hooks arrive in the order of these calls. */
  readonly hook: PostHook;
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

interface Dialog {
  readonly request: PracticeRequest;
  highlight: number;
  /** Null cancels. */
  readonly close: (choice: number | null) => void;
}

export class Agent {
  entries: Entry[] = [{ kind: 'banner', text: WELCOME }];
  readonly #host: Host;
  readonly #draft = new Draft();
  readonly #queue: Piece[] = [];
  readonly #dialogs: Dialog[] = [];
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

  /** As in real agents, a bare Enter takes the highlighted choice, and that starts on Yes. */
  #choose(dialog: Dialog, key: Key): void {
    const { length } = dialog.request.choices;
    if (key.name === 'enter') dialog.close(dialog.highlight);
    else if (key.name === 'up') dialog.highlight = (dialog.highlight + length - 1) % length;
    else if (key.name === 'down') dialog.highlight = (dialog.highlight + 1) % length;
    else if (key.name === 'escape' || key.name === 'cancel') this.#interrupt();
    else if (key.name === 'text' && /^[1-9]$/.test(key.text) && Number(key.text) <= length) {
      dialog.close(Number(key.text) - 1);
    }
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
        const call = randomUUID();
        try {
          const summary = request.tool === 'shell' ? `Run ${request.detail}` : request.title;
          const isRefused = mode !== 'sudden' && (await this.#host.hook({ event: 'pre_tool', call, summary }, signal));
          if (isRefused) turn.interruption.abort();
          signal.throwIfAborted();
          void this.#host.hook({ event: 'permission', call, request });
          return await this.#openDialog(request);
        } finally {
          void this.#host.hook({ event: 'result', call });
        }
      },
    };
  }

  #openDialog(request: PracticeRequest): Promise<number> {
    return new Promise((resolve, reject) => {
      const dialog: Dialog = {
        request,
        highlight: 0,
        close: (choice) => {
          this.#dialogs.splice(this.#dialogs.indexOf(dialog), 1);
          if (choice === null) reject(AbortSignal.abort().reason);
          else resolve(choice);
        },
      };
      this.#dialogs.push(dialog);
      this.#host.changed();
    });
  }
}
