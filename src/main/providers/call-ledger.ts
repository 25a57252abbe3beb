/** Gives a tool call of Claude Code or Codex one id across its hooks, although a permission request may carry no id. */
import { createHash, randomUUID } from 'node:crypto';
import { Recent } from '../../shared/recent.ts';
import type { Memory } from '../store/memory.ts';
import type { HookFact, HookOrigin } from './hook-event.ts';
import type { ToolCall } from './hook-payload.ts';

/** A call that was denied or interrupted may never be reported as over, so the oldest calls are forgotten. */
const MAX_CALLS = 256;

/** Input fields that agents add or change between one call's hooks. */
const UNSTABLE_FIELDS = ['description', 'answers', 'annotations'];

interface Entry {
  readonly signature: string;
  /** We made the id up: no hook had named the call when we first heard of it. */
  readonly unnamed: boolean;
  stage: 'started' | 'asked' | 'settled';
}

export class CallLedger {
  readonly #calls = new Recent<string, Entry>(MAX_CALLS);

  constructor(memory?: Memory) {
    memory?.keepMap('calls', this.#calls);
  }

  start(call: ToolCall, origin: HookOrigin): string {
    const known = call.tool_use_id;
    if (known !== null && this.#calls.has(known) && !this.isSettled(known)) return known;
    return this.#add(call, origin, 'started');
  }

  /** The call that a request is for. Identical calls ask in their starting order, and an extra request is a repeat. */
  ask(call: ToolCall, origin: HookOrigin): string {
    if (call.tool_use_id !== null) return call.tool_use_id;
    const alike = this.#openAlike(call, origin);
    const match = alike.find(([, entry]) => entry.stage === 'started') ?? alike.at(-1);
    if (!match) return this.#add(call, origin, 'asked');
    match[1].stage = 'asked';
    return match[0];
  }

  /** Settles the call under the agent's id for it, and also under the id that we made up for it, if we did. */
  settle(call: ToolCall, origin: HookOrigin): HookFact[] {
    const [alike] = this.#openAlike(call, origin).find(([, entry]) => entry.unnamed || call.tool_use_id === null) ?? [];
    const ids = [call.tool_use_id, alike].filter((id) => typeof id === 'string');
    for (const id of ids) this.#add({ ...call, tool_use_id: id }, origin, 'settled');
    return ids.map((id) => ({ kind: 'call_settled', call: id }));
  }

  isSettled(id: string): boolean {
    return this.#calls.get(id)?.stage === 'settled';
  }

  #openAlike(call: ToolCall, origin: HookOrigin): [string, Entry][] {
    const signature = signatureOf(call, origin);
    return [...this.#calls].filter(([, entry]) => entry.stage !== 'settled' && entry.signature === signature);
  }

  #add(call: ToolCall, origin: HookOrigin, stage: Entry['stage']): string {
    const id = call.tool_use_id ?? `unnamed-${randomUUID()}`;
    this.#calls.delete(id);
    this.#calls.set(id, { signature: signatureOf(call, origin), unnamed: call.tool_use_id === null, stage });
    return id;
  }
}

/** Equal for all hooks of one call. A sub-agent's calls may outlast the turn, so its id takes the turn's place. */
function signatureOf({ tool_name, tool_input }: ToolCall, { subagent, turn }: HookOrigin): string {
  const fields = Object.keys(tool_input).filter((field) => !UNSTABLE_FIELDS.includes(field));
  const input = fields.sort().map((field) => [field, tool_input[field]]);
  return createHash('sha256')
    .update(JSON.stringify([subagent ?? turn, tool_name, input]))
    .digest('base64');
}
