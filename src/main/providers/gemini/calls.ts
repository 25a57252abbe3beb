/**
 * Gives a tool call one id across its three hooks, none of which has any. The second hook is a notification, which
 * describes the permission's dialog, but names neither the call nor, mostly, the tool.
 */
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { Recent } from '../../../shared/recent.ts';
import type { Memory } from '../../store/memory.ts';
import { commandAsk, permission } from '../asks.ts';
import type { Ask } from '../hook-event.ts';
import { maybeText, type ToolCall } from '../hook-payload.ts';
import { reachesNetwork } from '../warnings.ts';
import { formAsk, planInFolder } from './requests.ts';

export const Details = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('exec'), command: z.string() }),
    z.object({ type: z.literal('edit'), filePath: z.string(), fileDiff: z.string(), originalContent: maybeText }),
    z.object({ type: z.literal('mcp'), serverName: z.string(), toolName: z.string() }),
    z.object({ type: z.literal('info'), title: z.string(), prompt: z.string(), urls: z.array(z.string()).catch([]) }),
    z.object({ type: z.literal(['ask_user', 'exit_plan_mode', 'sandbox_expansion', 'other']) }),
  ])
  .catch({ type: 'other' });
export type Details = z.infer<typeof Details>;

export const Call = z.object({
  mcp_context: z.object({ server_name: z.string(), tool_name: z.string() }).nullable().catch(null),
});
export type Call = ToolCall & z.infer<typeof Call>;

function mayBeAbout(details: Details, { tool_name: tool, tool_input: input, mcp_context: mcp }: Call): boolean {
  switch (details.type) {
    case 'exec':
      return tool === 'run_shell_command' && input.command === details.command;
    case 'edit':
      return typeof input.file_path === 'string' && basename(input.file_path) === basename(details.filePath);
    case 'mcp':
      return mcp?.server_name === details.serverName && mcp.tool_name === details.toolName;
    case 'info':
      return tool === 'web_fetch' && details.urls.length > 0;
    case 'ask_user':
    case 'exit_plan_mode':
      return tool === details.type;
    case 'sandbox_expansion':
    case 'other':
      return false;
  }
}

/**
 * What a notification asks. It may be about any of `calls`, the likeliest last. Null where only the screen can tell.
 */
function askOf(details: Details, calls: readonly Call[], plans: string | null): Ask | null {
  const call = calls.at(-1);
  switch (details.type) {
    case 'exec': {
      const ask = commandAsk(details);
      return ask && { ...ask, reason: reasonIn(calls, 'description') };
    }
    case 'edit': {
      const { filePath: path, fileDiff, originalContent } = details;
      const hunks = fileDiff.slice(Math.max(fileDiff.search(/^@@/m), 0)).replace(/\n$/, '');
      const diff = `--- ${path}\n+++ ${path}\n${hunks}`;
      const ask = permission(`${originalContent ? 'Edit' : 'Write'} ${path}`, path, diff, 'diff');
      return { ...ask, reason: reasonIn(calls, 'instruction') };
    }
    case 'mcp': {
      const tool = `mcp__${details.serverName}__${details.toolName}`;
      const inputs = new Set(calls.map(({ tool_input }) => JSON.stringify(tool_input, null, 2)));
      const doubt = inputs.size > 1 ? ['Gemini CLI does not say which of these calls it asks about:'] : [];
      return permission(`Use ${tool}`, tool, [...doubt, ...inputs].join('\n\n'), 'text');
    }
    case 'info': {
      const { title, prompt, urls } = details;
      const warnings = [...new Set(urls.map((url) => reachesNetwork(URL.parse(url)?.host)))];
      return { ...permission(title, 'Do you want to proceed?', [prompt, ...urls].join('\n'), 'text'), warnings };
    }
    case 'ask_user':
      return call ? formAsk(call.tool_input) : null;
    case 'exit_plan_mode':
      return call && plans ? planInFolder(plans, call.tool_input) : null;
    case 'sandbox_expansion':
    case 'other':
      return null;
  }
}

/** What the model said of its call. Nothing, if the request could be any of several calls that say different things. */
function reasonIn(calls: readonly Call[], field: string): string | null {
  const [reason, ...others] = new Set(calls.map(({ tool_input }) => tool_input[field]));
  return typeof reason === 'string' && reason !== '' && others.length === 0 ? reason : null;
}

/** No hook ends a call that was denied or interrupted, so the oldest calls are forgotten. */
const MAX_CALLS = 256;

export class Calls {
  readonly #open = new Recent<string, { readonly call: Call; asked: boolean }>(MAX_CALLS);
  /** The commands that the sandbox stopped, and whose dialogs have not had their notification. */
  readonly #stopped = new Recent<unknown, true>(MAX_CALLS);

  constructor(memory?: Memory) {
    memory?.keepMap('calls', this.#open);
    memory?.keepMap('stopped calls', this.#stopped);
    // A notification that the last core was holding is posted again.
    for (const entry of this.#open.values()) entry.asked = false;
  }

  start(call: Call): string {
    const id = randomUUID();
    this.#open.set(id, { call, asked: false });
    return id;
  }

  /** `plans` is the folder in which this conversation keeps its plans. */
  ask(details: Details, plans: string | null): { call: string; ask: Ask | null } {
    const alike = [...this.#open].filter(([, { call }]) => mayBeAbout(details, call));
    const [id = randomUUID(), entry] = alike.findLast(([, { asked }]) => !asked) ?? [];
    if (entry) entry.asked = true;
    const others = alike.flatMap(([other, { call }]) => (other === id ? [] : call));
    return { call: id, ask: askOf(details, entry ? [...others, entry.call] : others, plans) };
  }

  /** Of identical calls the oldest is settled, so that a request that still waits is never closed. */
  settle({ tool_name, tool_input }: Call): string {
    this.#stopped.delete(tool_input.command);
    const isSame = (call: Call): boolean =>
      call.tool_name === tool_name && isDeepStrictEqual(call.tool_input, tool_input);
    const [id = randomUUID()] = [...this.#open].find(([, { call }]) => isSame(call)) ?? [];
    this.#open.delete(id);
    return id;
  }

  /** Notes that the sandbox stopped this command, and gives an id to its request for more access. */
  stoppedBySandbox({ tool_input }: Call): string {
    this.#stopped.set(tool_input.command, true);
    return randomUUID();
  }

  /** Whether this notification is about a command that the sandbox stopped, whose dialog is up already. */
  isLateNotification(details: Details): boolean {
    const [oldest] = this.#stopped.keys();
    if (details.type === 'exec') return this.#stopped.delete(details.command);
    return details.type === 'sandbox_expansion' && this.#stopped.delete(oldest);
  }

  /** No call outlasts its turn. */
  forget(): void {
    this.#open.clear();
    this.#stopped.clear();
  }
}
