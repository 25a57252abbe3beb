/** Something an agent waits for the user to settle. */
import { z } from 'zod';

export const DecisionKind = z.enum(['permission', 'question', 'plan', 'trust', 'other']);
export type DecisionKind = z.infer<typeof DecisionKind>;

export const DecisionOption = z.object({ id: z.string(), label: z.string() });
export type DecisionOption = z.infer<typeof DecisionOption>;

export const Decision = z.object({
  id: z.string(),
  agent: z.string().describe('The name of the agent that asks'),
  agent_id: z.string(),
  kind: DecisionKind,
  title: z.string(),
  detail: z.string().describe('The whole command, edit, question or plan'),
  format: z.enum(['command', 'diff', 'text']),
  options: z.array(DecisionOption).describe('Empty when it can only be answered in the terminal'),
  needs_user: z.boolean().describe('False until the dialog shows, since the agent may yet settle the request itself'),
});
export type Decision = z.infer<typeof Decision>;

export const PERMISSION_OPTIONS: DecisionOption[] = [
  { id: 'allow', label: 'Allow' },
  { id: 'deny', label: 'Deny' },
];
