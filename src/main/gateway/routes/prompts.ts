import { z } from 'zod';
import { AdmissionPolicy, PromptRequest } from '../../../shared/prompts.ts';
import { parseSequence } from '../../admission/sequence.ts';
import { type Route, route } from '../route.ts';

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
    handle: async ({ pane, body, caller }) => {
      const submission = await pane().prompt(body, caller);
      return { status: 'ok', action: 'submit_prompt', sent: true, admission_policy: body.admission_policy, submission };
    },
  }),
  route({
    method: 'POST',
    path: '/v1/agents/:agent/control/resume',
    summary: 'Send the Enter for the parked submission, under its own policy or the one given',
    access: 'any',
    body: z.object({ admission_policy: AdmissionPolicy.optional() }),
    errorFields: () => ({ action: 'resume', sent: false }),
    handle: async ({ pane, body, caller }) => {
      const submission = await pane().resume(caller, body.admission_policy);
      return { status: 'ok', action: 'resume', sent: true, submission };
    },
  }),
  route({
    method: 'POST',
    path: '/v1/agents/:agent/control/discard',
    summary: 'Clear the parked submission from the composer',
    access: 'any',
    errorFields: () => ({ action: 'discard' }),
    handle: async ({ pane, caller }) => ({ status: 'ok', action: 'discard', submission: await pane().discard(caller) }),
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
    handle: ({ agents, param }) => agents.submission(param('id')),
  }),
];
