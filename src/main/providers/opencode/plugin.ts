/** The plugin that runs inside opencode, and passes on what its hooks and its event bus say. */

export interface PluginSettings {
  readonly url: string;
  /** A shell command that posts its standard input there, and waits for the reply. */
  readonly command: string;
  /** How long Interlock gets to reply, wherever it is not the user who is waited for. */
  readonly timeoutMs: number;
  /** The variable in which the first process to report leaves its id. */
  readonly ownerVariable: string;
}

/** The user's answer to a permission, or to each question of a form. */
export interface CardReply {
  readonly response?: 'once' | 'always' | 'reject';
  readonly message?: string;
  readonly answers?: string[][];
}

/** As much of opencode's plugin interface as is used. */
interface Host {
  readonly client: Client;
  /** The folder that the path of a plan is relative to. */
  readonly worktree: string;
}

interface Client {
  /** The transport under the client, which has no method for a question's answers or a denial's message. */
  readonly _client: { post(request: { url: string; body: object }): Promise<unknown> };
  readonly session: { get(request: { path: { id: string } }): Promise<{ data?: { cost?: number } }> };
  postSessionIdPermissionsPermissionId(request: {
    path: { id: string; permissionID: string };
    body: { response: CardReply['response'] };
  }): Promise<unknown>;
}

interface BusEvent {
  readonly type: string;
  readonly properties: {
    readonly id: string;
    readonly sessionID: string;
    readonly requestID: string;
    readonly info?: { readonly parentID?: string; readonly error?: object };
    readonly part?: Part;
    readonly tool?: { readonly callID: string };
    readonly questions?: readonly { readonly question: string }[];
  };
}

interface Part {
  readonly type: string;
  readonly messageID: string;
  readonly text?: string;
  readonly time?: { readonly end?: number };
  readonly tool?: string;
  readonly callID?: string;
  readonly tokens?: Tokens;
  readonly state?: { readonly status: string; readonly input?: unknown; readonly metadata?: { sessionId?: string } };
}

interface Tokens {
  readonly input: number;
  readonly output: number;
  readonly reasoning: number;
  readonly cache: { readonly read: number; readonly write: number };
}

interface Hooks {
  event?(input: { event: BusEvent }): Promise<void>;
  'chat.message'?(input: { sessionID: string }, output: { parts: Record<string, unknown>[] }): Promise<void>;
  'chat.params'?(input: { sessionID: string; agent: string; model?: { limit?: { context?: number } } }): Promise<void>;
  'tool.execute.before'?(
    input: { tool: string; sessionID: string; callID: string },
    output: { args: unknown },
  ): Promise<void>;
  'shell.env'?(input: { sessionID?: string; callID?: string }): Promise<void>;
}

/** The module for opencode to load. */
export function pluginSource(settings: PluginSettings): string {
  return `export const interlock = async (host) => (${plugin})(host, ${JSON.stringify(settings)});\n`;
}

/** Only this function's own text reaches opencode, so it may use nothing else in this file but types. */
function plugin({ client, worktree }: Host, { url, command, timeoutMs, ownerVariable }: PluginSettings): Hooks {
  /** In auto mode opencode answers its own requests within this time, and those should not call the user. */
  const AUTO_ANSWER_MS = 200;
  /** opencode asks whether to go on (`doom_loop`) once one reply holds the same call this often. */
  const REPEATS = 3;
  /** A post that is cut off, as when one core of Interlock gives way to another, is made again. */
  const TRIES = 10;
  /** A post that lasted this long had reached Interlock, so it does not count as a try. */
  const HEARD_MS = 1000;

  // An opencode that this one starts as a tool inherits the plugin, and must not speak for the pane.
  const { process } = globalThis;
  const { env, pid } = process;
  if (env[ownerVariable] && env[ownerVariable] !== String(pid)) return {};

  const unanswered = new Set<string>();
  /** The calls that offer to leave plan mode. A model can ask a question in the same words, about any file. */
  const planCalls = new Set<string>();
  /** By session: the tool and the input of each call in the reply that is being read. */
  const replies = new Map<string, { id: string; calls: Map<unknown, string>; repeats: boolean }>();
  /** By session: how many tokens its model can hold. */
  const windows = new Map<string, number | undefined>();
  let told: Promise<unknown> = Promise.resolve();

  /** Never fails: without Interlock, opencode goes on as it would with no plugin. */
  async function post(payload: object, signal: AbortSignal | null): Promise<(CardReply & { refusal?: string }) | null> {
    const headers = { authorization: `Bearer ${env.INTERLOCK_TOKEN}`, 'content-type': 'application/json' };
    // Bun would otherwise give up on any reply after five minutes.
    const request = { method: 'POST', headers, signal, timeout: false };
    for (let tries = 0; tries < TRIES && !signal?.aborted; tries++) {
      const postedAt = performance.now();
      const reply = await fetch(url, { ...request, body: JSON.stringify(payload) }).catch(() => null);
      if (reply) return reply.json().catch(() => null);
      // A call on hold may outlast any number of cores.
      if (performance.now() - postedAt > HEARD_MS) tries = 0;
    }
    return null;
  }

  /** Posts once all that was told before has been heard. The time limit runs from now, so that waits do not add up. */
  function ask(payload: object, signal: AbortSignal | null = AbortSignal.timeout(timeoutMs)): ReturnType<typeof post> {
    // The pane is claimed only now: `opencode pr` loads the plugin, and then starts the interactive opencode.
    env[ownerVariable] = String(pid);
    return told.then(() => post(payload, signal));
  }

  /** Posts as `ask` does, and every later post waits for it. Not for a payload whose reply Interlock may hold for long. */
  function tell(payload: object): void {
    told = ask(payload);
  }

  /** The dialog stays up meanwhile, and whichever is answered first counts. */
  async function offerToCard({ id, sessionID }: BusEvent['properties']): Promise<void> {
    unanswered.add(id);
    await new Promise((elapsed) => setTimeout(elapsed, AUTO_ANSWER_MS));
    if (!unanswered.delete(id)) return;
    const { response, message, answers } = (await ask({ type: 'request.waiting', sessionID, id }, null)) ?? {};
    if (answers) {
      await client._client.post({ url: `/question/${id}/reply`, body: { answers } });
    } else if (response === 'reject' && message) {
      await client._client.post({ url: `/permission/${id}/reply`, body: { reply: response, message } });
    } else if (response === 'once' || response === 'always' || response === 'reject') {
      await client.postSessionIdPermissionsPermissionId({
        path: { id: sessionID, permissionID: id },
        body: { response },
      });
    }
  }

  /** The offer to leave plan mode only names the plan's file, which the model may never have written. */
  function planOf({ tool, questions }: BusEvent['properties']): string | undefined {
    const [, file] = /^Plan at (.*) is complete\./s.exec(questions?.[0]?.question ?? '') ?? [];
    if (!tool || !planCalls.delete(tool.callID) || !file) return undefined;
    try {
      const path = process.getBuiltinModule('node:path').resolve(worktree, file);
      return process.getBuiltinModule('node:fs').readFileSync(path, 'utf8');
    } catch {
      return undefined;
    }
  }

  /**
   * The question about a repeated call waits for no hook. It does come after this event, whose listeners are called in
   * line, so blocking here holds it back. On the main thread that would also stop the keys that the fence waits for.
   */
  function holdIfRepeating(sessionID: string, { messageID, callID, tool, state }: Part): void {
    const known = replies.get(sessionID);
    const reply = known?.id === messageID ? known : { id: messageID, calls: new Map(), repeats: false };
    replies.set(sessionID, reply);
    if (reply.calls.has(callID)) return;
    const call = JSON.stringify([tool, state?.input]);
    reply.calls.set(callID, call);
    if ([...reply.calls.values()].filter((other) => other === call).length < REPEATS) return;
    reply.repeats = true;
    const payload = { type: 'reply.repeating', sessionID, messageID };
    if (process.getBuiltinModule('node:worker_threads').isMainThread) return void ask(payload);
    const options = { input: JSON.stringify(payload), env, shell: true, timeout: timeoutMs };
    process.getBuiltinModule('node:child_process').spawnSync(command, options);
  }

  function finishReply(sessionID: string): void {
    const reply = replies.get(sessionID);
    replies.delete(sessionID);
    if (reply?.repeats) void ask({ type: 'reply.finished', sessionID, messageID: reply.id });
  }

  /** The same sum and cost as opencode's own footer shows. */
  async function tellUsage(sessionID: string, { input, output, reasoning, cache }: Tokens): Promise<void> {
    const tokens = input + output + reasoning + cache.read + cache.write;
    const { data: session } = await client.session.get({ path: { id: sessionID } });
    tell({ type: 'usage', sessionID, tokens, window: windows.get(sessionID), cost: session?.cost });
  }

  return {
    async event({ event: { type, properties } }): Promise<void> {
      const { sessionID, info, part } = properties;
      if (/^(?:session\.(?:status|error)|(?:permission|question)\.(?:asked|replied|rejected))$/.test(type)) {
        tell({ ...properties, type, plan: planOf(properties) });
      }
      // A request that was answered in the terminal at the same moment is gone, and answering it fails.
      if (type === 'permission.asked' || type === 'question.asked') offerToCard(properties).catch(() => {});
      if (/^(?:permission|question)\.(?:replied|rejected)$/.test(type)) unanswered.delete(properties.requestID);
      if (type === 'session.updated' && info?.parentID) tell({ type: 'session.child', sessionID });
      if (type === 'message.updated' && info?.error) tell({ type: 'session.error', sessionID, error: info.error });
      if (part?.type === 'text' && part.time?.end) tell({ type: 'text.finished', sessionID, text: part.text });
      if (part?.type === 'step-finish') finishReply(sessionID);
      if (part?.type === 'step-finish' && part.tokens?.output) tellUsage(sessionID, part.tokens).catch(() => {});
      if (part?.state?.status === 'running') {
        holdIfRepeating(sessionID, part);
        // A task is given its sub-agent's session only once it has been allowed.
        const hasAgent = part.tool === 'task' && part.state.metadata?.sessionId;
        if (hasAgent) void ask({ type: 'tool.running', sessionID, callID: part.callID });
      }
      if (part?.state?.status === 'completed' || part?.state?.status === 'error') {
        void ask({ type: 'tool.finished', sessionID, callID: part.callID });
      }
    },
    async 'chat.message'({ sessionID }, { parts }): Promise<void> {
      const written = parts.filter(({ type, synthetic }) => type === 'text' && !synthetic);
      if (written.length > 0) tell({ type: 'prompt', sessionID, text: written.map(({ text }) => text).join('\n') });
      // The prompt is drawn after this, so it never shows on a screen that passes for idle.
      await told;
    },
    async 'chat.params'({ sessionID, agent, model }): Promise<void> {
      // A smaller model may write the session's title.
      if (agent !== 'title') windows.set(sessionID, model?.limit?.context);
    },
    async 'tool.execute.before'(call, { args }): Promise<void> {
      if (call.tool === 'plan_exit') planCalls.add(call.callID);
      const signal = AbortSignal.timeout(timeoutMs);
      const reply = await ask({ ...call, toolName: call.tool, args, type: 'tool.starting' }, signal);
      // A throw refuses the call. One that got no reply in all that time may be on hold, so it must not run either.
      if (typeof reply?.refusal === 'string') throw new Error(reply.refusal);
      if (!reply && signal.aborted) throw new Error('Interlock did not answer in time, so this tool call was not run.');
    },
    // A command's environment is gathered after the last of its permission checks.
    async 'shell.env'({ sessionID, callID }): Promise<void> {
      if (callID) void ask({ type: 'tool.running', sessionID, callID });
    },
  };
}
