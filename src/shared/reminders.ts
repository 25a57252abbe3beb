/** Reminders: prompts that join an agent's queue at a set time. */
import { z } from 'zod';

/** A century. Any time that is reckoned from it is still a valid date. */
const MAX_SECONDS = 100 * 365 * 24 * 3600;
/** Every repeat is a write to disk. */
const MIN_INTERVAL_SECONDS = 0.1;

export const IntervalSeconds = z.number().min(MIN_INTERVAL_SECONDS).max(MAX_SECONDS);

const ReminderMode = z.enum(['one_off', 'repeat']);

export const ReminderSpec = z
  .object({
    mode: ReminderMode,
    title: z.string().trim().min(1).max(200).describe('A name for lists. The agent gets only the prompt'),
    prompt: z.string().min(1),
    start_after_seconds: z.number().min(0).max(MAX_SECONDS).nullish().describe('Give this or deliver_at_utc'),
    deliver_at_utc: z.iso.datetime({ offset: true }).nullish().describe('Such as 2030-01-31T09:00:00Z'),
    interval_seconds: IntervalSeconds.nullish().describe('The time between repeats'),
    ranking: z.int().default(0).describe('Of reminders that are due together, the lowest goes first'),
    paused: z.boolean().default(false),
  })
  .refine((spec) => (typeof spec.start_after_seconds === 'number') !== Boolean(spec.deliver_at_utc), {
    error: 'needs exactly one of start_after_seconds and deliver_at_utc',
  })
  .refine((spec) => (spec.mode === 'repeat') === Boolean(spec.interval_seconds), {
    path: ['interval_seconds'],
    error: 'is needed for a repeat, and not allowed for a one_off',
  });
export type ReminderSpec = z.infer<typeof ReminderSpec>;

export const ReminderView = z.object({
  reminder_id: z.string(),
  mode: ReminderMode,
  title: z.string(),
  prompt: z.string(),
  sender: z.string(),
  ranking: z.int(),
  paused: z.boolean(),
  interval_seconds: z.number().nullable(),
  next_due_at_utc: z.string(),
  request_id: z.string().nullable().describe('The request that it last put in the queue'),
  detail: z.string().nullable().describe('Why the queue has not taken it, though it is due'),
  created_at_utc: z.string(),
});
export type ReminderView = z.infer<typeof ReminderView>;
