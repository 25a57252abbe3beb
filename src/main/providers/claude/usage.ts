/** The figures of Claude Code's status line, which it also hands to our plugin's module whenever they change. */
import { z } from 'zod';
import type { Allowance } from '../../../shared/usage.ts';
import type { Measures } from '../hook-event.ts';
import { isoDate, maybeAmount } from '../limits.ts';

const RateLimit = z
  .object({
    kind: z.string().regex(/^\w{1,40}$/),
    percentUsed: z.number().nonnegative(),
    resetsAt: z.string().catch(''),
  })
  .transform(
    ({ kind, percentUsed, resetsAt }): Allowance => ({
      name: kind
        .replace('five_hour', '5-hour')
        .replace('seven_day', 'weekly')
        .replace(/_limit$/, '')
        .replaceAll('_', ' '),
      used_percent: percentUsed,
      resets_at: isoDate(Date.parse(resetsAt)),
    }),
  );

export const Measure = z
  .object({
    context: z.object({ tokens: maybeAmount, window: maybeAmount, percent: maybeAmount }).nullable().catch(null),
    cost: z.object({ usd: maybeAmount }).nullable().catch(null),
    rateLimits: z.array(RateLimit).catch([]),
  })
  .transform(
    ({ context, cost, rateLimits }): Measures => ({
      context_tokens: context?.tokens ?? null,
      context_window: context?.window ?? null,
      context_percent: context?.percent ?? null,
      cost_usd: cost?.usd ?? null,
      allowances: rateLimits.length > 0 ? rateLimits : null,
    }),
  );
