/** Something an agent waits for the user to settle, and the user's answer. */

import { z } from 'zod';
import { Hosted } from './hosted.ts';

export const DecisionKind = z.enum(['permission', 'question', 'plan', 'trust', 'other']);
export type DecisionKind = z.infer<typeof DecisionKind>;

/** The options of a permission, a plan or a folder's trust, in the order in which they are offered. */
export const OPTION_IDS = ['allow', 'allow_edits', 'allow_session', 'allow_always', 'deny'];

export const DecisionOption = z.object({
  id: z
    .string()
    .describe(
      "`allow`, `deny`, and where the agent has them `allow_session` and `allow_always`. A plan's `allow_edits` also lets edits through unasked. A question's are numbers",
    ),
  label: z.string(),
  grants: z.string().optional().describe('What it allows, in words'),
  takes_message: z.boolean().optional().describe('The model hears a `message` that comes with it'),
});
export type DecisionOption = z.infer<typeof DecisionOption>;

export const Question = z.object({
  text: z.string(),
  header: z.string().describe('A word or two that name it, or empty'),
  options: z.array(z.object({ label: z.string(), description: z.string() })),
  multiple: z.boolean().describe('Several options may be chosen'),
  free_text: z.boolean().describe("The answer may be in the user's own words"),
});
export type Question = z.infer<typeof Question>;

export const Decision = z.object({
  id: Hosted,
  agent: z.string().describe('The name of the agent that asks'),
  agent_id: Hosted,
  kind: DecisionKind,
  title: z.string(),
  detail: z.string().describe('The whole command, edit, question or plan'),
  format: z.enum(['command', 'diff', 'markdown', 'text']),
  reason: z.string().nullable().describe('Why the agent says that it asks'),
  warnings: z.array(z.string()).describe('What is unusual about the request, such as leaving the sandbox'),
  options: z.array(DecisionOption).describe('With no `questions` either, it can only be answered in the terminal'),
  questions: z.array(Question).describe('The parts of a form, which takes `answers`'),
  needs_user: z.boolean().describe('False until the dialog shows, since the agent may yet settle the request itself'),
});
export type Decision = z.infer<typeof Decision>;

/** Either `option_id` or `answers`. */
export const AnswerRequest = z.object({
  option_id: z.string().optional(),
  message: z.string().optional().describe('For the model, with an option that `takes_message`'),
  answers: z
    .array(z.union([z.string(), z.array(z.string())]))
    .optional()
    .describe("For each of a form's questions in turn: an option's label or your own words, or a list of them"),
});
export type AnswerRequest = z.infer<typeof AnswerRequest>;

export const PERMISSION_OPTIONS: DecisionOption[] = [
  { id: 'allow', label: 'Allow', grants: 'This request only' },
  { id: 'deny', label: 'Deny' },
];
