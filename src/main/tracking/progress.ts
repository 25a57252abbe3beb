/** What an agent works on, which tool it runs, and since when. This is only shown: no admission depends on it. */

import type { AgentEvent } from '../../shared/events.ts';
import { type Glance, startOf } from '../../shared/glance.ts';
import { isOwnPrompt } from '../../shared/own-prompts.ts';
import { Recent } from '../../shared/recent.ts';
import type { HookEvent } from '../providers/hook-event.ts';
import type { Memory } from '../store/memory.ts';

/** No hook ends a call that was denied or interrupted, so the oldest are forgotten. */
const MAX_CALLS = 64;
/** A prompt of fewer words, such as "yes" or "go on", answers the agent and sets it no new work. */
const FEWEST_WORDS = 3;
const SLASH_COMMAND = /^\/[\w:-]+(\s|$)/;
const WORDS = new Intl.Segmenter(undefined, { granularity: 'word' });

interface State {
  subject: string | null;
  /** The conversation that the subject is of. */
  session: string | null;
  /** When the turn began, or else when the last one ended. Dates are milliseconds since 1970. */
  since: number | null;
  /** When each pending decision was opened, oldest first. */
  readonly decisions: Map<string, number>;
}

export class Progress {
  readonly #date: () => number;
  readonly #calls = new Recent<string, { readonly summary: string; readonly subagent: string | null }>(MAX_CALLS);
  readonly #state: State;

  constructor(memory: Memory, date: () => number) {
    const fresh: State = { subject: null, session: null, since: null, decisions: new Map() };
    this.#date = date;
    this.#state = memory.once('progress', () => fresh);
    memory.keepMap('calls in progress', this.#calls);
  }

  /** `isStopped` says that no call runs: it waits for a decision or on hold, or its hook has outlived its turn. */
  view({ isStopped }: { isStopped: boolean }): Pick<Glance, 'subject' | 'doing' | 'since'> {
    const [since = this.#state.since] = this.#state.decisions.values();
    return {
      subject: this.#state.subject,
      doing: isStopped ? null : ([...this.#calls.values()].at(-1)?.summary ?? null),
      since: since === null ? null : new Date(since).toISOString(),
    };
  }

  prompted(text: string): void {
    const [firstParagraph = ''] = text.trimStart().split('\n\n', 1);
    const line = startOf(firstParagraph);
    if (line === null || SLASH_COMMAND.test(line) || isOwnPrompt(line)) return;
    const words = [...WORDS.segment(line)].filter(({ isWordLike }) => isWordLike);
    if (this.#state.subject === null || words.length >= FEWEST_WORDS) this.#state.subject = line;
  }

  hearHook(event: HookEvent): void {
    const { session, subagent } = event;
    switch (event.kind) {
      case 'session_started':
      case 'prompt_submitted':
        if (subagent !== null) break;
        if (session !== this.#state.session) Object.assign(this.#state, { session, subject: null });
        if (event.kind === 'prompt_submitted') this.prompted(event.text);
        break;
      case 'call_starting': {
        const summary = startOf(event.summary ?? null);
        if (summary) this.#calls.set(event.call, { summary, subagent });
        break;
      }
      case 'call_settled':
        if (!event.mayStillRun) this.#calls.delete(event.call);
        break;
      case 'subagent_ended':
        for (const [id, call] of this.#calls) if (call.subagent === subagent) this.#calls.delete(id);
        break;
    }
  }

  hear(event: AgentEvent): void {
    switch (event.kind) {
      case 'turn_started':
      case 'turn_ended':
        this.#state.since = this.#date();
        this.#calls.clear();
        break;
      case 'decision_opened':
        this.#state.decisions.set(event.decision_id, this.#date());
        break;
      case 'decision_closed':
        this.#state.decisions.delete(event.decision_id);
        break;
    }
  }
}
