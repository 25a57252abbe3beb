/** What Interlock believes about a pane, as the gateway and the window report it. */
import { z } from 'zod';

export const Tristate = z.enum(['yes', 'no', 'unknown']);
export type Tristate = z.infer<typeof Tristate>;

export const TurnPhase = z.enum(['ready', 'active', 'blocked', 'unknown']);
export type TurnPhase = z.infer<typeof TurnPhase>;

export const TurnResult = z.enum(['success', 'interrupted', 'known_failure']);
export type TurnResult = z.infer<typeof TurnResult>;

export const HookChannelState = z.enum([
  'unavailable',
  'active',
  'stale',
  'disabled_by_policy',
  'screen_only',
  'untrusted_workspace',
  'error',
  'stopped',
]);
export type HookChannelState = z.infer<typeof HookChannelState>;

/** Why the interlock stopped a submission. */
export const BusyReason = z.enum([
  'decision_pending',
  'dialog',
  'draft',
  'no_composer',
  'no_fence',
  'user_input',
  'paste_not_seen',
  'deadline',
]);
export type BusyReason = z.infer<typeof BusyReason>;

export const ParkReason = z.enum([...BusyReason.options, 'handed_back']);
export type ParkReason = z.infer<typeof ParkReason>;

/** The part of the state that follows from the screen, the hooks and the clock alone. */
export const TrackedState = z.object({
  turn: z.object({ phase: TurnPhase, id: z.string().nullable().describe('The id of the turn that runs now') }),
  surface: z.object({
    accepting_input: Tristate,
    editing_input: Tristate,
    ready_posture: Tristate,
    pending_input: Tristate,
  }),
  stability: z.object({ stable: z.boolean(), stable_for_seconds: z.number() }),
  work: z.enum(['pending', 'clear', 'unknown']),
  subagents: z.int().describe('How many sub-agents are running, as far as hooks tell'),
  last_turn: z.object({
    result: z.enum([...TurnResult.options, 'none']),
    source: z.enum(['hook', 'screen', 'status', 'cancelled_hook', 'process', 'restart', 'none']),
    error_class: z.string().nullable(),
    detail: z.string().optional().describe('What the hook said that refused the prompt'),
  }),
  observation_channels: z
    .array(z.object({ channel: z.literal('hook'), state: HookChannelState, detail: z.string().nullable() }))
    .describe('Empty for a headless agent'),
  diagnostics: z.object({
    hook_conflict_reasons: z.array(z.string()),
    rule: z.string(),
    activity: z.enum(['idle', 'working', 'blocked', 'unknown']),
    hook_turn_phase: TurnPhase,
    recovered: z.boolean(),
    fenced: z.boolean().describe("Hooks are heard, and no tool's dialog or result has come without its pre-tool hook"),
  }),
});
export type TrackedState = z.infer<typeof TrackedState>;

export const AgentState = TrackedState.extend({
  submit_ready: z.boolean(),
  refusal_reasons: z.array(z.string()),
  queue_depth: z.int(),
  parked_submission: z.object({ id: z.string(), reason: ParkReason }).nullable(),
});
export type AgentState = z.infer<typeof AgentState>;
