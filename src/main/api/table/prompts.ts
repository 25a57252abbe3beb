/** Prompts, keys and answers that go in now, through the interlock. */

import { z } from 'zod';
import { AnswerRequest, Decision } from '../../../shared/decisions.ts';
import { Parcel, Receipt } from '../../../shared/palette.ts';
import { AdmissionPolicy, PromptRequest, SubmissionView, Verdict } from '../../../shared/prompts.ts';
import { parseSequence } from '../../admission/sequence.ts';
import type { Registry } from '../../agents/registry.ts';
import type { DirectPrompts } from '../../orchestration/repeats.ts';
import type { Deliver } from '../../palette/delivery.ts';
import { Agent, Id, Nothing, using } from '../operation.ts';

const { operation } = using<{ agents: Registry; deliverHere: Deliver; directPrompts: DirectPrompts }>();

const Done = z.object({ status: z.literal('ok'), action: z.string() });
const Sent = Done.extend({ sent: z.literal(true), submission: SubmissionView });
const SentPolicy = PromptRequest.pick({ admission_policy: true });

export const PROMPTS = {
  'prompts.send': operation({
    summary: 'Submit a prompt now, through the interlock',
    access: 'any',
    http: {
      routes: ['POST /v1/agents/:agent/control/prompt'],
      errorFields: (sent) => ({
        action: 'submit_prompt',
        sent: false,
        admission_policy: SentPolicy.safeParse(sent).data?.admission_policy ?? null,
      }),
    },
    input: Agent.extend(PromptRequest.shape),
    output: Sent.extend({ admission_policy: AdmissionPolicy }),
    handle: async ({ agents, directPrompts }, { agent, ...request }, { caller }) => {
      const submission = await directPrompts.send(agents.get(agent), request, caller);
      const { admission_policy } = request;
      return { status: 'ok', action: 'submit_prompt', sent: true, admission_policy, submission } as const;
    },
  }),
  'prompts.deliver': operation({
    summary: "Send or queue a prompt from another machine's palette, and say in words what became of it",
    access: 'operator',
    input: Parcel,
    output: Receipt,
    handle: ({ deliverHere }, parcel, { caller }) => deliverHere(parcel, caller),
  }),
  'prompts.preview': operation({
    summary: 'What a policy would say to a prompt now',
    access: 'operator',
    input: Agent.extend(SentPolicy.shape),
    output: Verdict,
    handle: ({ agents }, { agent, admission_policy }) => agents.get(agent).verdict(admission_policy),
  }),
  'prompts.resume': operation({
    summary: 'Send the Enter for the parked submission, under its own policy or the one given',
    access: 'any',
    http: { routes: ['POST /v1/agents/:agent/control/resume'], errorFields: () => ({ action: 'resume', sent: false }) },
    input: Agent.extend({ admission_policy: AdmissionPolicy.optional() }),
    output: Sent,
    handle: async ({ agents }, { agent, admission_policy }, { caller }) => {
      const submission = await agents.get(agent).resume(caller, admission_policy);
      return { status: 'ok', action: 'resume', sent: true, submission } as const;
    },
  }),
  'prompts.discard': operation({
    summary: "Clear the parked submission from the agent's input box",
    access: 'any',
    http: { routes: ['POST /v1/agents/:agent/control/discard'], errorFields: () => ({ action: 'discard' }) },
    input: Agent,
    output: Done.extend({ submission: SubmissionView }),
    handle: async ({ agents }, { agent }, { caller }) =>
      ({ status: 'ok', action: 'discard', submission: await agents.get(agent).discard(caller) }) as const,
  }),
  'keys.send': operation({
    summary: 'Press keys, each behind the fence and never on a dialog',
    access: 'operator',
    http: { routes: ['POST /v1/agents/:agent/control/send-keys'], errorFields: () => ({ action: 'control_input' }) },
    input: Agent.extend({
      sequence: z.string().min(1).max(65_536).describe('Text, with special keys such as <[Enter]> or <[C-c]>'),
      escape_special_keys: z.boolean().default(false).describe('Take the tokens as text'),
    }),
    output: Done,
    handle: async ({ agents }, { agent, sequence, escape_special_keys: literal }, { caller }) => {
      await agents.get(agent).sendKeys(parseSequence(sequence, { literal }), caller);
      return { status: 'ok', action: 'control_input' } as const;
    },
  }),
  'submissions.get': operation({
    summary: 'What became of a submission',
    access: 'any',
    http: 'GET /v1/submissions/:id',
    input: Id,
    output: SubmissionView,
    handle: ({ agents }, { id }) => agents.submission(id),
  }),
  'decisions.list': operation({
    summary: 'Everything that waits for the user',
    access: 'any',
    http: 'GET /v1/decisions',
    input: Nothing,
    output: z.object({ decisions: z.array(Decision) }),
    handle: ({ agents }) => ({ decisions: agents.list().flatMap((pane) => pane.decisions()) }),
  }),
  'decisions.answer': operation({
    summary: 'Answer a decision, and reply once its dialog has gone',
    access: 'operator',
    http: 'POST /v1/decisions/:id/answer',
    input: Id.extend(AnswerRequest.shape),
    handle: ({ agents }, { id, ...answer }, { caller }) => agents.answer(id, answer, caller),
  }),
};
