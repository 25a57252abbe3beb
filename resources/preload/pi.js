/**
 * The extension that pi loads for one launch. It passes on what pi does, and adds Interlock's MCP server. pi itself asks
 * no permission, but any extension can open a dialog at any time, so each dialog waits here for Interlock's word.
 * src/main/providers/pi/hooks.ts reads the payloads.
 */
import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { AgentSession, ExtensionRunner, InteractiveMode } from '@earendil-works/pi-coding-agent';

/** A post that is cut off, as when one core of Interlock gives way to another, is made again. */
const TRIES = 10;
/** A post that lasted this long had reached Interlock, so it does not count as a try. */
const HEARD_MS = 1000;
/** pi's default of a minute is less than a tool may wait for another agent. */
const MCP_TIMEOUT_SECONDS = 3600;
const DIALOGS = ['confirm', 'select', 'input', 'editor', 'custom'];
const NO_REPLY = 'Interlock did not answer in time, so this tool call was not run.';

export default function interlock(pi) {
  const { url, timeoutMs, server } = JSON.parse(process.env.INTERLOCK_PI || '{}');
  let isReporting = false;
  pi.on('session_start', (_, ctx) => {
    // With pi's own MCP client off or replaced, a server would only be reported as an error.
    const hasClient = pi.getCommands().some(({ sourceInfo }) => sourceInfo?.path === 'builtin:mcp');
    if (server && hasClient) {
      pi.registerMcpServer('interlock', { ...server, exposure: 'direct', timeout: MCP_TIMEOUT_SECONDS });
    }
    // A sub-agent may be started with the same flags, but never on the pane's terminal.
    if (!url || ctx.mode !== 'tui' || isReporting) return;
    isReporting = true;
    return report(pi, ctx, channelTo(url, timeoutMs, ctx.sessionManager));
  });
}

function channelTo(url, timeoutMs, sessions) {
  let told = Promise.resolve();

  /**
   * Gives null for a post that was cut off, and an empty reply if Interlock has gone or its reply is not JSON.
   * This does not use `fetch`, which pi sends through the user's proxy.
   */
  function postOnce(body, signal) {
    const headers = { authorization: `Bearer ${process.env.INTERLOCK_TOKEN}`, 'content-type': 'application/json' };
    return new Promise((resolve, reject) => {
      request(url, { method: 'POST', headers, signal, agent: false }, (reply) => resolve(json(reply)))
        .on('error', reject)
        .end(body);
    }).catch((error) => (error.syscall === 'connect' || error instanceof SyntaxError ? {} : null));
  }

  /** Posts once all that was told before has been heard. Gives null if no reply came. */
  async function ask(payload, signal = AbortSignal.timeout(timeoutMs)) {
    // A session with no file cannot be resumed.
    const body = JSON.stringify({ ...payload, session: sessions.getSessionFile() ? sessions.getSessionId() : null });
    await told;
    for (let tries = 0; tries < TRIES && !signal.aborted; tries++) {
      const postedAt = performance.now();
      const reply = await postOnce(body, signal);
      if (reply) return reply;
      if (performance.now() - postedAt > HEARD_MS) tries = 0;
    }
    return null;
  }

  return {
    ask,
    /** Every later post waits for this one, so it is not for a payload whose reply Interlock may hold. */
    tell(payload) {
      told = ask(payload);
      return told.then(() => {});
    },
    /** Ends a wait at the time limit, or with any of these signals. */
    limit: (...signals) => AbortSignal.any([AbortSignal.timeout(timeoutMs), ...signals.filter(Boolean)]),
  };
}

/** Puts `wrapper` around a method until the session ends. It gets the original, bound, and the arguments. */
function wrap(pi, owner, name, wrapper) {
  const original = owner?.[name];
  if (typeof original !== 'function') return false;
  function wrapped(...args) {
    return wrapper.call(this, original.bind(this), ...args);
  }
  pi.on('session_shutdown', () => {
    if (owner[name] === wrapped) owner[name] = original;
  });
  return Reflect.set(owner, name, wrapped);
}

function report(pi, ctx, channel) {
  const { ask, tell, limit } = channel;
  const holdsDialogs = followDialogs(pi, ctx, channel);
  followTurns(pi, ctx, channel);

  /** A call with a wrong name or input ends without ever being announced. */
  const announced = new Set();
  pi.on('tool_call', async ({ toolCallId: call, toolName: tool, input }, { signal }) => {
    announced.add(call);
    const reply = await ask({ type: 'call_starting', call, tool, input, holdsDialogs }, limit(signal));
    // A call that got no reply may be on hold, so it must not run.
    const reason = reply ? reply.refusal : NO_REPLY;
    return reason === undefined ? undefined : { block: true, reason };
  });
  pi.on('tool_execution_end', ({ toolCallId: call }) => {
    if (announced.delete(call)) void ask({ type: 'call_settled', call });
  });
  pi.on('session_before_compact', () => tell({ type: 'compaction_started' }));
  pi.on('session_compact', () => tell({ type: 'compaction_ended' }));
  pi.on('session_compact_failed', () => tell({ type: 'compaction_ended' }));
  pi.on('session_shutdown', ({ reason }) => (reason === 'quit' ? tell({ type: 'session_ended' }) : undefined));

  const tellUsage = (_, current) => {
    const { tokens, contextWindow: window } = current.getContextUsage() ?? {};
    const costs = current.sessionManager.getEntries().map((entry) => (entry.message ?? entry).usage?.cost?.total ?? 0);
    void tell({ type: 'usage', tokens, window, cost: costs.reduce((sum, cost) => sum + cost, 0) });
  };
  pi.on('turn_end', tellUsage);
  pi.on('session_compact', tellUsage);

  const resumed = ctx.sessionManager.getEntries().some(({ message }) => message?.role === 'assistant');
  return tell({ type: 'session_started', resumed });
}

/** One run of pi's answers its first prompt and then each follow-up in its queue. Each of those is a turn. */
function followTurns(pi, { ui, sessionManager }, { tell }) {
  /** A prompt that was given at rest and has started no run yet, with the last notice shown since. */
  let starting = null;
  /** The run's first prompt has been told already, as it was typed and before any template was expanded. */
  let isPromptTold = false;
  let reply = null;

  const textOf = ({ content }) =>
    typeof content === 'string' ? content : content.flatMap(({ text }) => text ?? []).join('\n');
  function endTurn(aborted) {
    const error = reply?.stopReason === 'error' ? (reply.errorMessage ?? '') : null;
    const ending = { aborted: aborted || reply?.stopReason === 'aborted', error, text: reply && textOf(reply) };
    reply = null;
    return tell({ type: 'turn_ended', ...ending });
  }

  pi.on('input', ({ text, streamingBehavior }) => {
    if (streamingBehavior || starting) return;
    starting = { text, notice: '' };
    return tell({ type: 'prompt', text });
  });
  pi.on('agent_start', () => {
    if (starting) isPromptTold = true;
    starting = null;
    return tell({ type: 'turn_started' });
  });
  pi.on('message_start', async ({ message }) => {
    if (message.role !== 'user') return;
    const isNew = !isPromptTold;
    isPromptTold = false;
    // After a reply with tool calls, a prompt only steers the turn.
    if (isNew && reply && reply.stopReason !== 'toolUse') await endTurn(false);
    if (isNew) await tell({ type: 'prompt', text: textOf(message) });
  });
  pi.on('message_end', ({ message }) => {
    if (message.role === 'assistant') reply = message;
  });
  pi.on('agent_settled', ({ aborted }) => {
    isPromptTold = false;
    return endTurn(aborted);
  });

  // No event says that another extension kept a prompt from the model, or that pi could not start on it.
  wrap(pi, ui, 'notify', (notify, notice, ...rest) => {
    if (starting) starting.notice = String(notice);
    return notify(notice, ...rest);
  });
  wrap(pi, AgentSession?.prototype, 'prompt', async function (prompt, text, ...rest) {
    let error = null;
    try {
      return await prompt(text, ...rest);
    } catch (thrown) {
      error = String(thrown?.message ?? thrown);
      throw thrown;
    } finally {
      if (this.sessionManager === sessionManager && starting?.text === text) {
        void tell({ type: 'prompt_dropped', error, text: starting.notice });
        starting = null;
      }
    }
  });
}

/** All extensions share one `ui`, and a keyboard shortcut is lent its dialogs. Says whether each of its dialogs now waits for Interlock. */
function followDialogs(pi, ctx, { ask, limit }) {
  /** The call whose `tool_call` handlers are running. Calls run side by side, so the latest one may be another. */
  const checked = new AsyncLocalStorage();
  wrap(pi, ExtensionRunner?.prototype, 'emitToolCall', (emit, event, ...rest) => {
    const check = { event, signal: null };
    return checked.run(check, emit, event, ...rest).finally(() => Object.assign(check, { event: null, signal: null }));
  });
  pi.on('tool_call', (_, { signal }) => void Object.assign(checked.getStore() ?? {}, { signal }));

  /** `open` takes a signal that closes the dialog. `values` are what its options stand for, if a card may pick one. */
  async function show(dialog, open, values) {
    const { event, signal: interrupted } = checked.getStore() ?? {};
    const asked = { ...dialog, call: randomUUID(), tool: event?.toolName, input: event?.input };
    const [answered, closed] = [new AbortController(), new AbortController()];
    try {
      await ask({ ...asked, type: 'dialog_opening' }, limit(interrupted));
      // The call was interrupted while its dialog waited, so the dialog is cancelled as Esc would cancel it.
      if (values && interrupted?.aborted) answered.abort();
      const opened = open(answered.signal);
      if (!values) return await opened;
      let picked = -1;
      void ask({ ...asked, type: 'dialog_waiting' }, closed.signal).then((card) => {
        if (!Number.isInteger(card?.option) || !(card.option in values)) return;
        picked = card.option;
        answered.abort();
      });
      const chosen = await opened;
      return picked < 0 ? chosen : values[picked];
    } finally {
      // A waiting hook that is cut off first would pass for an interrupted turn.
      void ask({ type: 'dialog_closed', call: asked.call }).then(() => closed.abort());
    }
  }

  const closedBy = (signal, opts) => ({ ...opts, signal: AbortSignal.any([signal, opts?.signal ?? signal]) });
  return [
    wrap(pi, ctx.ui, 'confirm', (confirm, title, message, opts) => {
      const open = (signal) => confirm(title, message, closedBy(signal, opts));
      return show({ text: `${title}\n${message}`, options: ['Yes', 'No'] }, open, [true, false]);
    }),
    wrap(pi, ctx.ui, 'select', (select, text, options, opts) =>
      show({ text, options }, (signal) => select(text, options, closedBy(signal, opts)), options),
    ),
    ...['input', 'editor', 'custom'].map((name) =>
      wrap(pi, ctx.ui, name, (open, ...args) => show({ text: name === 'custom' ? '' : args[0] }, () => open(...args))),
    ),
    wrap(pi, InteractiveMode?.prototype, 'createExtensionUIContext', (create) =>
      Object.assign(create(), Object.fromEntries(DIALOGS.map((name) => [name, ctx.ui[name]]))),
    ),
  ].every(Boolean);
}
