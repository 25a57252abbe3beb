/** A task: an objective for an agent of its own, which only that agent's report completes. */

import { z } from 'zod';
import { AgentSpec, NewAgent } from './agents.ts';
import { Hosted } from './hosted.ts';
import { ClientRequestId } from './prompts.ts';
import { RequestState } from './requests.ts';

const MAX_SUMMARY_LENGTH = 20_000;

/** Follows the objective, so that a worker knows how to end its task. */
export const HOW_TO_REPORT =
  'When you are done, call the report_task tool. If you have no such tool, run `interlock task report --status completed --summary "what you did"` (or --status failed).';

export const NewTask = z.object({
  objective: z.string().min(1).describe('The first prompt. One line on how to report is added after it'),
  agent: AgentSpec.describe('The agent to start'),
  worktree: NewAgent.shape.worktree,
  client_request_id: ClientRequestId.optional(),
});
export type NewTask = z.infer<typeof NewTask>;

export const TaskReport = z.object({
  status: z.enum(['completed', 'failed']),
  summary: z.string().max(MAX_SUMMARY_LENGTH).default('').describe('What was done, or why it could not be'),
});
export type TaskReport = z.infer<typeof TaskReport>;

export const TaskFollowUp = z.object({ prompt: z.string().min(1) });

export const TaskWait = z.object({ timeout_seconds: z.number().min(0).max(3600).default(60) });

export const TaskState = z.enum(['pending', 'working', 'input_required', 'completed', 'failed', 'canceled']);
export type TaskState = z.infer<typeof TaskState>;

export const StatusReason = z.object({
  reason: z.enum([
    'decision_required',
    'agent_held_up',
    'submit_unconfirmed',
    'turn_ended_without_report',
    'spawn_failed',
    'agent_exited',
    'ready_timeout',
  ]),
  decision_id: Hosted.optional(),
});
export type StatusReason = z.infer<typeof StatusReason>;

export const TaskView = z.object({
  id: Hosted,
  state: TaskState,
  status_reason: StatusReason.nullable().describe('Why it needs input, or why Interlock failed it'),
  detail: z.string().nullable().describe('The evidence for its state, in words'),
  objective: z.string(),
  summary: z.string().nullable().describe("From the worker's report"),
  reply: z.string().nullable().describe("The worker's last message in the turn of the latest prompt"),
  prompt_state: RequestState.nullable().describe("Where its objective or follow-up stands in the agent's queue"),
  agent: z.string().nullable().describe("The worker's name, once it has started"),
  agent_id: Hosted.nullable(),
  worktree: z.object({ id: Hosted, path: Hosted, branch: z.string(), removed: z.boolean() }).nullable(),
  dismissed: z.boolean().default(false).describe('The operator has taken it off the list'),
  client_request_id: z.string().nullable(),
  created_by: z.string(),
  created_at: z.string(),
  updated_at: z.string(),
});
export type TaskView = z.infer<typeof TaskView>;

export function isFinal({ state }: { state: TaskState }): boolean {
  return state === 'completed' || state === 'failed' || state === 'canceled';
}
