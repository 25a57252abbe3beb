/** What an agent reports of its context, its cost and its plan's limits. What it does not report is null. */
import { z } from 'zod';

export const Allowance = z.object({
  name: z.string().describe('Which of the plan’s limits this is, such as `5-hour` or `weekly`'),
  used_percent: z.number(),
  resets_at: z.string().nullable(),
});
export type Allowance = z.infer<typeof Allowance>;

export const UsageLimit = z.object({
  resets_at: z.string().nullable().describe('Null where the agent does not say'),
  retries: z.boolean().describe('Its turn is still open, and the agent tries again by itself at that time'),
});
export type UsageLimit = z.infer<typeof UsageLimit>;

export const Usage = z.object({
  context_tokens: z.number().nullable().describe('The size of the conversation at the model’s last reply'),
  context_window: z.number().nullable().describe('How many tokens the model can hold'),
  context_percent: z.number().nullable().describe('How full that window is'),
  cost_usd: z.number().nullable().describe('The conversation’s cost as the agent reckons it, which a plan may cover'),
  allowances: z.array(Allowance).nullable().describe('How much of each of the plan’s limits is used'),
  limit: UsageLimit.nullable().describe('Set from when a usage limit stops the agent until it is at work again'),
});
export type Usage = z.infer<typeof Usage>;

export const NO_USAGE: Usage = {
  context_tokens: null,
  context_window: null,
  context_percent: null,
  cost_usd: null,
  allowances: null,
  limit: null,
};

/** A reset may be given only to the minute, and an agent that goes on by itself does so a little after it. */
const RESET_MARGIN_MS = 120_000;

/** The first moment at which a limit is sure to have reset. */
export function safelyAfter(resetsAt: string): number {
  return Date.parse(resetsAt) + RESET_MARGIN_MS;
}

/** "at 8:11 AM" for today, and "on Sat, Jan 2, 8:11 AM" for any other day. */
export function describeTime(time: string | number, now: number): string {
  const date = new Date(time);
  const clock = { hour: 'numeric', minute: '2-digit' } as const;
  if (date.toDateString() === new Date(now).toDateString()) return `at ${date.toLocaleTimeString([], clock)}`;
  return `on ${date.toLocaleString([], { weekday: 'short', month: 'short', day: 'numeric', ...clock })}`;
}

export const NO_RESET_KNOWN = 'The agent does not say when it resets.';

/** When a limit resets, as a sentence. Null if the agent has not said. */
export function describeReset({ resets_at, retries }: UsageLimit, now: number): string | null {
  if (resets_at === null) return null;
  const verb = retries ? 'tries again by itself' : Date.parse(resets_at) > now ? 'resets' : 'reset';
  return `It ${verb} ${describeTime(resets_at, now)}.`;
}

export function describeResumption(time: string | number, now: number): string {
  return `The queue resumes ${describeTime(time, now)}.`;
}

export function describeLimit(limit: UsageLimit, now: number): string {
  return ['The agent hit a usage limit.', describeReset(limit, now)].filter(Boolean).join(' ');
}

export function shortTokens(tokens: number): string {
  return tokens.toLocaleString('en-US', { notation: 'compact' });
}

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.005 ? '<$0.01' : `$${amount.toFixed(2)}`;
}

export function describeContext({ context_tokens, context_window, context_percent }: Usage): string | null {
  const counts = [context_tokens, context_window].flatMap((count) => (count === null ? [] : shortTokens(count)));
  const tokens = context_tokens === null ? null : `${counts.join(' of ')} tokens`;
  if (context_percent === null) return tokens;
  return tokens ? `${context_percent}% full (${tokens})` : `${context_percent}% full`;
}

/** An allowance that has reset since the agent reported it says nothing about now. */
export function currentAllowances({ allowances }: Usage, now: number): Allowance[] {
  return (allowances ?? []).filter(({ resets_at }) => resets_at === null || Date.parse(resets_at) > now);
}

export function describeAllowance({ name, used_percent, resets_at }: Allowance, now: number): string {
  const used = `${Math.round(used_percent)}% of the ${name} limit used`;
  return resets_at === null ? used : `${used}, resets ${describeTime(resets_at, now)}`;
}
