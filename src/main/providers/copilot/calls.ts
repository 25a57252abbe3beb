/** Gives each of Copilot's tool calls one id. Its hooks carry none, and each of them names the call in another way. */
import { createHash, randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { Recent } from '../../../shared/recent.ts';
import type { Memory } from '../../store/memory.ts';
import type { Ask } from '../hook-event.ts';
import type { Input } from './asks.ts';

const MAX_CALLS = 256;
const EDITING_TOOLS = ['create', 'edit', 'apply_patch', 'str_replace_editor'];

export interface Call {
  readonly id: string;
  readonly subagent: string | null;
  readonly tool: string;
  readonly signature: string;
  /** Its command, its path, or the text of its patch. */
  readonly target: string;
  /** Its permission hook has come. */
  checked?: true;
  /** What it asks, should a dialog open, and the words by which the notice of that dialog names it. */
  request?: { readonly ask: Ask; readonly named: string } | undefined;
}

export function signatureOf(tool: string, input: unknown): string {
  const fields = typeof input === 'object' && input ? Object.entries(input).sort() : input;
  return createHash('sha256')
    .update(JSON.stringify([tool, fields]))
    .digest('base64');
}

export class Calls {
  readonly #calls = new Recent<string, Call>(MAX_CALLS);

  constructor(memory?: Memory) {
    memory?.keepMap('calls', this.#calls);
  }

  start(subagent: string | null, tool: string, input: Input | string): Call {
    const target = typeof input === 'string' ? input : String(input.command ?? input.path ?? input.input ?? '');
    const call = { id: randomUUID(), subagent, tool, signature: signatureOf(tool, input), target };
    this.#calls.set(call.id, call);
    return call;
  }

  /** The call that a permission hook is about. A patch has one such hook for each of its files. */
  checked(subagent: string | null, tool: string, { command, file_path: path }: Input): Call | undefined {
    const alike = this.#of(subagent).filter((call) => {
      if (tool === 'edit') return EDITING_TOOLS.includes(call.tool) && call.target.includes(basename(String(path)));
      return call.tool === tool.replace('/', '-') && (tool !== 'bash' || call.target === command);
    });
    const call = alike.find(({ checked }) => !checked) ?? alike[0];
    if (call) call.checked = true;
    return call;
  }

  /** The request that a notice such as "Run command: ls" announces. Each is announced once. */
  announced(notice: string): { call: Call; ask: Ask } | undefined {
    const named = notice.slice(notice.indexOf(': ') + ': '.length);
    const call = this.#calls.values().find(({ request }) => request?.named === named);
    if (!call?.request) return undefined;
    const { ask } = call.request;
    call.request = undefined;
    return { call, ask };
  }

  end(subagent: string | null, signature: string | undefined): Call | undefined {
    const call = this.#of(subagent).find((each) => each.signature === signature);
    if (call) this.#calls.delete(call.id);
    return call;
  }

  endAllOf(subagent: string | null): void {
    for (const { id } of this.#of(subagent)) this.#calls.delete(id);
  }

  #of(subagent: string | null): Call[] {
    return [...this.#calls.values()].filter((call) => call.subagent === subagent);
  }
}
