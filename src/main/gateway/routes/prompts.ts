import { z } from 'zod';
import { AdmissionPolicy, PromptRequest, SubmissionView } from '../../../shared/prompts.ts';
import { parseSequence } from '../../admission/sequence.ts';
import { type Route, route } from '../route.ts';

const Sent = z.object({
  status: z.literal('ok'),
  action: z.string(),
  sent: z.literal(true),
  submission: SubmissionView,
});
const SentPolicy = z.object({ admission_policy: AdmissionPolicy.default('ready_only') });

export const promptRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/v1/agents/:agent/control/prompt',
    summary: 'Submit a prompt now, through the interlock',
    access: 'any',
    body: PromptRequest,
    errorFields: (sent) => ({
      action: 'submit_prompt',
      sent: false,
      admission_policy: SentPolicy.safeParse(sent).data?.admission_policy ?? null,
    }),
    reply: Sent.extend({ admission_policy: AdmissionPolicy }),
    handle: async ({ receipts, pane, body, caller }) => {
      const submission = await receipts.prompt(pane(), body, caller);
      return {
        status: 'ok',
        action: 'submit_prompt',
        sent: true,
        admission_policy: body.admission_policy,
        submission,
      } as const;
    },
  }),
  route({
    method: 'POST',
    path: '/v1/agents/:agent/control/resume',
    summary: 'Send the Enter for the parked submission, under its own policy or the one given',
    access: 'any',
    body: z.object({ admission_policy: AdmissionPolicy.optional() }),
    errorFields: () => ({ action: 'resume', sent: false }),
    reply: Sent,
    handle: async ({ pane, body, caller }) => {
      const submission = await pane().resume(caller, body.admission_policy);
      return { status: 'ok', action: 'resume', sent: true, submission } as const;
    },
  }),
  route({
    method: 'POST',
    path: '/v1/agents/:agent/control/discard',
    summary: 'Clear the parked submission from the composer',
    access: 'any',
    errorFields: () => ({ action: 'discard' }),
    reply: Sent.omit({ sent: true }),
    handle: async ({ pane, caller }) =>
      ({ status: 'ok', action: 'discard', submission: await pane().discard(caller) }) as const,
  }),
  route({
    method: 'POST',
    path: '/v1/agents/:agent/control/send-keys',
    summary: 'Press keys, each behind the fence and never on a dialog',
    access: 'operator',
    body: z.object({
      sequence: z.string().min(1).max(65_536).describe('Text, with special keys such as <[Enter]> or <[C-c]>'),
      escape_special_keys: z.boolean().default(false).describe('Take the tokens as text'),
    }),
    errorFields: () => ({ action: 'control_input' }),
    handle: async ({ pane, body, caller }) => {
      await pane().sendKeys(parseSequence(body.sequence, { literal: body.escape_special_keys }), caller);
      return { status: 'ok', action: 'control_input' };
    },
  }),
  route({
    method: 'GET',
    path: '/v1/submissions/:id',
    summary: 'What became of a submission',
    access: 'any',
    reply: SubmissionView,
    handle: ({ agents, param }) => agents.submission(param('id')),
  }),
];
