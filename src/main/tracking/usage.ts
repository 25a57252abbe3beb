/** What one agent has reported of its usage, and whether a limit has stopped it. No I/O. `date` is the time since 1970. */
import type { Usage, UsageLimit } from '../../shared/usage.ts';
import type { HookEvent, Measures } from '../providers/hook-event.ts';
import { limitWordsOf, resetTimeIn } from '../providers/limits.ts';
import type { Reading } from '../providers/reading.ts';
import type { Memory } from '../store/memory.ts';
import type { TurnEnd } from './turns.ts';

/** These start afresh with each conversation. A plan's allowances do not. */
const UNMEASURED = { context_tokens: null, context_window: null, context_percent: null, cost_usd: null };

interface State {
  session: string | null;
  measures: Required<Measures>;
  /** How the agent waits at a limit with its turn still open. */
  waits: 'in_dialog' | 'to_retry' | null;
  /** When the latest turn met a limit or ended, and the reset that the agent named then. */
  stopped: { readonly date: number; readonly resetsAt: string | null } | null;
}

export class UsageMeter {
  #state: State = { session: null, measures: { ...UNMEASURED, allowances: null }, waits: null, stopped: null };

  constructor(memory: Memory) {
    this.#state = memory.keep('usage', () => this.#state);
  }

  hear(event: HookEvent, date: number): void {
    if (event.subagent !== null) return;
    const state = this.#state;
    switch (event.kind) {
      case 'session_started':
      case 'prompt_submitted':
        if (state.session !== null && event.session !== state.session) this.#measure(UNMEASURED);
        state.session = event.session;
        break;
      case 'usage_reported':
        this.#measure(event.measures);
        break;
      case 'turn_ended':
        // The screen may have ended the turn already, in words that name no reset.
        if (state.stopped && event.errorClass === 'rate_limit') this.turnEnded(event.message ?? '', date);
        break;
      case 'limit_awaited':
        state.waits = event.until === null ? null : 'to_retry';
        state.stopped = event.until === null ? null : { date, resetsAt: event.until };
        break;
    }
  }

  observe({ contextPercent, dialog, activity }: Reading, date: number): void {
    const state = this.#state;
    if (contextPercent !== undefined) this.#measure({ context_percent: contextPercent });
    const words = limitWordsOf(dialog);
    if (words === null) {
      if (state.waits === 'in_dialog' && activity !== 'unknown') state.waits = null;
      return;
    }
    // A time of day is read once, since the same words would mean another day tomorrow.
    if (state.waits === null || !state.stopped?.resetsAt) state.stopped = { date, resetsAt: resetTimeIn(words, date) };
    state.waits = 'in_dialog';
  }

  turnStarted(): void {
    this.#state.stopped = null;
  }

  /** `words` are the last that the agent said or showed in the turn. */
  turnEnded(words: string, date: number): void {
    const state = this.#state;
    if (state.waits === 'to_retry') state.waits = null;
    state.stopped = { date, resetsAt: resetTimeIn(words, date) ?? state.stopped?.resetsAt ?? null };
  }

  /** `lastTurn` is null while a turn runs. */
  view(lastTurn: TurnEnd | null): Usage {
    const { measures, waits } = this.#state;
    const { context_tokens: tokens, context_window: window, context_percent: reported } = measures;
    const percent = reported ?? (tokens !== null && window ? (100 * tokens) / window : null);
    const isLimited = waits !== null || lastTurn?.error_class === 'rate_limit';
    return { ...measures, context_percent: percent && Math.round(percent), limit: isLimited ? this.#limit() : null };
  }

  /** A spent allowance has its reset to the second, and in no time zone. With several, the agent waits for the last. */
  #limit(): UsageLimit {
    const { measures, stopped, waits } = this.#state;
    const resets = (measures.allowances ?? []).flatMap(({ used_percent, resets_at }) =>
      used_percent >= 100 && resets_at !== null && Date.parse(resets_at) > (stopped?.date ?? 0) ? resets_at : [],
    );
    return { resets_at: resets.sort().at(-1) ?? stopped?.resetsAt ?? null, retries: waits === 'to_retry' };
  }

  #measure(measures: Measures): void {
    this.#state.measures = { ...this.#state.measures, ...measures };
  }
}
