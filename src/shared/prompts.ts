/** Sending a prompt: the request, and every way it can end. */
import { z } from 'zod';
import { BusyReason } from './state.ts';

export const MAX_PROMPT_BYTES = 1024 * 1024;

export const AdmissionPolicy = z.enum(['ready_only', 'if_no_pending', 'always']);
export type AdmissionPolicy = z.infer<typeof AdmissionPolicy>;

/** Which automatic path a prompt came by. */
export const PromptSource = z.enum(['direct', 'queue', 'reminder', 'mail', 'task', 'recipe']);
export type PromptSource = z.infer<typeof PromptSource>;

export const ClientRequestId = z
  .string()
  .min(1)
  .max(200)
  .describe('The same caller sending the same request under the same id gets the first one, and nothing is done twice');

export const PromptRequest = z.object({
  prompt: z.string().min(1),
  admission_policy: AdmissionPolicy.default('ready_only'),
  submit_delay_ms: z
    .int()
    .min(0)
    .max(2000)
    .optional()
    .describe('The least time from paste to Enter; 0 unless the settings say otherwise'),
  client_request_id: ClientRequestId.optional(),
});
export type PromptRequest = z.infer<typeof PromptRequest>;

export const SubmissionState = z.enum(['confirmed', 'unconfirmed', 'parked', 'discarded', 'taken_over']);
export type SubmissionState = z.infer<typeof SubmissionState>;

export const SubmissionView = z.object({ id: z.string(), state: SubmissionState });
export type SubmissionView = z.infer<typeof SubmissionView>;

export const ErrorCode = z.enum([
  'invalid_request',
  'too_large',
  'unauthorized',
  'forbidden',
  'not_found',
  'no_such_agent',
  'conflict',
  'unavailable',
  'not_ready',
  'pending_input',
  'pending_input_unknown',
  'draft_present',
  'AGENT_BUSY',
]);
export type ErrorCode = z.infer<typeof ErrorCode>;

export const RefusalDetails = z.object({
  stage: z.enum(['before_paste', 'delayed_enter']).optional(),
  paste_delivered: z.boolean().optional(),
  reason: BusyReason.optional(),
  submission_id: z.string().optional(),
  decision_id: z.string().optional(),
  enter_written: z.boolean().optional().describe('The retry was refused, and the first Enter could still take effect'),
  handing_over: z.boolean().optional().describe('Nothing was done, and the next core will take the same call'),
  files: z.array(z.string()).optional().describe('The files that stand in the way of a merge'),
  obstacle: z
    .enum(['conflict', 'own_changes', 'check_failed', 'teardown_failed', 'needs_approval'])
    .optional()
    .describe("What stopped the work on a worktree. `own_changes` are the user's uncommitted ones"),
  keys_sent: z.int().optional().describe('How many keys of a sequence went in before the refusal'),
});
export type RefusalDetails = z.infer<typeof RefusalDetails>;

/** What a policy would say to a prompt now. */
export const Verdict = z.object({
  outcome: z.enum(['send', 'queue_in_agent', 'refuse']),
  error_code: ErrorCode.nullable(),
  reasons: z.array(z.object({ fact: z.string(), explanation: z.string() })),
});
export type Verdict = z.infer<typeof Verdict>;
