/** The durable queue: what waits for an agent, and what became of it. */
import { z } from 'zod';
import { PromptSource } from './prompts.ts';

export const RequestChange = z.object({
  prompt: z.string().min(1).optional(),
  paused: z.boolean().optional(),
  position: z.int().min(0).optional().describe('Its place among the waiting requests, from 0'),
});
export type RequestChange = z.infer<typeof RequestChange>;

/** Nothing more happens to a request in one of these. */
export const FinalRequestState = z.enum(['completed', 'failed', 'canceled', 'taken_over']);

export const RequestState = z.enum([
  'accepted',
  'submitting',
  'parked',
  'running',
  // It may or may not have reached the agent, and is never sent again unasked.
  'uncertain',
  ...FinalRequestState.options,
]);
export type RequestState = z.infer<typeof RequestState>;

export const RequestView = z.object({
  request_id: z.string(),
  kind: z.enum(['submit_prompt', 'interrupt']),
  state: RequestState,
  prompt: z.string(),
  source: PromptSource,
  sender: z.string(),
  paused: z.boolean(),
  detail: z.string().nullable().describe('Why it is in this state, where that needs saying'),
  submission_id: z.string().nullable(),
  turn_id: z.string().nullable().default(null).describe('The turn that took it up'),
  client_request_id: z.string().nullable().default(null),
  reply: z.string().nullable().describe("The agent's last message of this request's turn"),
  created_at: z.string(),
});
export type RequestView = z.infer<typeof RequestView>;

export const QueueView = z.object({
  depth: z.int().describe('How many requests the agent has not been given yet'),
  paused: z.string().nullable().describe('Why the whole queue is paused'),
  resumes_at: z.string().nullable().describe('When the paused queue goes on by itself'),
  waiting_for: z.string().nullable().describe('Why the next request is not being sent'),
  needs_user: z.string().nullable().describe('Why work in the pane cannot go on without the user, and what to do'),
  entries: z.array(RequestView).describe('The unfinished requests, in order, each with the start of its prompt'),
  failed: RequestView.nullable().describe('The last prompt that was sent, likewise, if it failed'),
});
export type QueueView = z.infer<typeof QueueView>;

export const EMPTY_QUEUE: QueueView = {
  depth: 0,
  paused: null,
  resumes_at: null,
  waiting_for: null,
  needs_user: null,
  entries: [],
  failed: null,
};
