/** Whether an agent's hooks can be believed, and why not. */
import type { AgentEvent } from '../../shared/events.ts';
import { Recent } from '../../shared/recent.ts';
import type { HookChannelState } from '../../shared/state.ts';
import { resumable } from '../providers/command-line.ts';
import type { HookEvent } from '../providers/hook-event.ts';
import type { Reading } from '../providers/reading.ts';
import type { Memory } from '../store/memory.ts';

export class HookChannel {
  readonly #report: (event: AgentEvent) => void;
  /** Conversations that another has replaced, as after `/clear`. Their hooks can still be on their way. */
  readonly #replaced = new Recent<string, true>(64);
  state: HookChannelState = 'unavailable';
  detail: string | null = null;
  /** The agent's own id for its conversation. */
  session: string | null = null;
  /** The same id, once the conversation has something in it to resume. */
  conversation: string | null = null;

  constructor(report: (event: AgentEvent) => void) {
    this.#report = report;
  }

  keepIn(memory: Memory): void {
    memory.keepMap('replaced sessions', this.#replaced);
    const kept = memory.keep('channel', () => {
      const { state, detail, session, conversation } = this;
      return { state, detail, session, conversation };
    });
    Object.assign(this, kept);
  }

  get active(): boolean {
    return this.state === 'active';
  }

  /** A session's first hook may still come: none has started, and nothing is known to keep hooks from being heard. */
  get awaitsSession(): boolean {
    return ['unavailable', 'untrusted_workspace', 'stopped'].includes(this.state);
  }

  wasReplaced(session: string | null): boolean {
    return session !== null && this.#replaced.has(session);
  }

  hear(event: HookEvent): void {
    if (event.kind !== 'session_ended') {
      if (event.subagent === null && event.session !== null) this.#follow(event);
      this.setState('active');
    } else if (this.session === null || event.session === this.session) {
      // When a conversation is replaced, the end of the old one may come after the start of the new.
      this.setState('stopped', 'The agent ended its session.');
    }
  }

  observe({ dialog, composer }: Reading): void {
    if (this.state === 'unavailable' && dialog?.kind === 'trust') {
      this.setState('untrusted_workspace', 'The agent runs no hooks until you trust this folder.');
    } else if (this.state === 'untrusted_workspace' && composer && !dialog) {
      this.setState('unavailable');
    }
  }

  /** A whole turn went by on screen, and no hook spoke of it. A cause that is already known is kept. */
  missedTurn(): void {
    if (['disabled_by_policy', 'screen_only', 'error'].includes(this.state)) return;
    this.setState('stale', 'A whole turn passed with no hook heard.');
  }

  setState(state: HookChannelState, detail: string | null = null): void {
    const changed = state !== this.state;
    this.state = state;
    this.detail = detail;
    if (changed) this.#report({ kind: 'hook_channel_changed', state, detail });
  }

  #follow(event: HookEvent): void {
    const begun = event.kind === 'prompt_submitted' || (event.kind === 'session_started' && event.resumed);
    if (begun) this.conversation = resumable(event.session);
    else if (event.kind === 'session_started' && event.session !== this.conversation) this.conversation = null;
    // Only a start or a prompt changes the session. Any other hook may be a late one from the conversation before.
    if (this.session !== null && !begun && event.kind !== 'session_started' && event.kind !== 'turn_started') return;
    if (this.session !== null) this.#replaced.set(this.session, true);
    this.#replaced.delete(event.session ?? '');
    this.session = event.session;
  }
}
