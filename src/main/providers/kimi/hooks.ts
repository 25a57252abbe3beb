/** Kimi Code's hook payloads, and what its wire files say between them, as hook events. */
import { z } from 'zod';
import { summaryOf } from '../call-summary.ts';
import type { HookEvent } from '../hook-event.ts';
import { HookPayload, lifecycleFacts, maybeText, sessionStarted, TURN_INTERRUPTED } from '../hook-payload.ts';
import type { RunningAgent } from '../provider.ts';
import { PlanReview, permissionAskOf, planAskOf, questionAskOf } from './asks.ts';
import { failureOf, QUESTION_TOOL, Session } from './session.ts';
import { homeOf, MAIN, TextParts, WireTail } from './wire.ts';

export const HOOKS = [
  'SessionStart',
  'SessionEnd',
  'UserPromptSubmit',
  'TurnStarted',
  'PreToolUse',
  'PermissionRequest',
  'PermissionResult',
  'PostToolUse',
  'PostToolUseFailure',
  'Stop',
  'StopFailure',
  'Interrupt',
  'PreCompact',
  'PostCompact',
] as const;

/** Kimi waits for these hooks before it does anything in a session, so they never come late from the session before. */
const SESSION_OPENERS = ['SessionStart', 'UserPromptSubmit', 'PreToolUse'];

const LOOK_EVERY_MS = 50;
/**
 * The wire files are followed for this long after a hook, since they can lag it, as for a turn that no prompt started.
 */
const LOOK_AFTER_HOOK_MS = 5000;

const Payload = HookPayload.extend({
  prompt: z.union([z.string(), TextParts]).catch(''),
  tool_call_id: z.string().catch(''),
  cwd: maybeText,
  display: PlanReview.nullable().catch(null),
  error_type: maybeText,
  error_message: maybeText,
});
type Payload = z.infer<typeof Payload>;

export function hookReader(running?: RunningAgent): (payload: unknown) => HookEvent[] {
  let session: Session | undefined;
  let wires: WireTail | undefined;
  let timer: NodeJS.Timeout | undefined;

  const recorded = (): HookEvent[] =>
    wires?.read().flatMap(({ agent, line }) => session?.read(agent, line) ?? []) ?? [];
  const follow = (atLeastUntil: number): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (!running || running.ended.aborted) return;
      const events = recorded();
      if (events.length > 0) running.tell(events);
      if (session?.isBusy || performance.now() < atLeastUntil) follow(atLeastUntil);
    }, LOOK_EVERY_MS).unref();
  };

  const open = (id: string | null): Session => {
    const opened = new Session(id);
    wires = running && id !== null ? new WireTail(homeOf(running), id) : undefined;
    const memory = running?.memory.part('session');
    if (memory) for (const part of [opened, wires]) part?.keepIn(memory);
    return opened;
  };

  const { id: lastId } = running?.memory.keep('session id', () => ({ id: session?.id })) ?? {};
  if (lastId !== undefined) session = open(lastId);
  if (wires) follow(performance.now() + LOOK_AFTER_HOOK_MS);

  return (raw) => {
    const payload = Payload.parse(raw);
    const { hook_event_name: event, session_id: id } = payload;
    const events = recorded();
    if (!session || (id !== session.id && SESSION_OPENERS.includes(event))) {
      events.push(...(session?.close() ?? []));
      session = open(id);
    }
    if (wires) follow(performance.now() + LOOK_AFTER_HOOK_MS);
    // `/new` ends the old session after it has started the next.
    return id === session.id ? [...events, ...eventsOf(payload, session)] : events;
  };
}

function eventsOf(payload: Payload, session: Session): HookEvent[] {
  const { tool_call_id: call, tool_name, tool_input, display } = payload;
  const agent = payload.agent_id ?? MAIN;
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return [session.event(sessionStarted(payload.source))];
    case 'UserPromptSubmit':
      return session.prompted(payload.prompt, Date.now());
    case 'TurnStarted':
      session.turnAnnounced(Date.now());
      return [];
    case 'PreToolUse':
      return session.callStarting(
        call,
        tool_name === QUESTION_TOOL ? questionAskOf(tool_input) : null,
        summaryOf(payload),
      );
    case 'PermissionRequest':
      return session.callAsking(call, agent, display ? planAskOf(display) : permissionAskOf(payload, payload.cwd));
    case 'PermissionResult':
      return session.callAnswered(call, agent);
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return session.callEnded(call);
    case 'Stop':
      return session.stopping(Date.now());
    case 'StopFailure':
      return session.cutShort(failureOf(payload.error_type, payload.error_message));
    case 'Interrupt':
      return session.cutShort(TURN_INTERRUPTED);
    default:
      return lifecycleFacts(payload.hook_event_name, payload.source).map((fact) => session.event(fact));
  }
}
