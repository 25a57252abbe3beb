/** The record of usage that Codex adds to its conversation's file after each model request, even a refused one. */
import { z } from 'zod';
import type { Allowance } from '../../../shared/usage.ts';
import { isoDate, maybeAmount } from '../limits.ts';
import type { UsageRecord } from '../usage-log.ts';

const MINUTES_IN = { hour: 60, day: 24 * 60, week: 7 * 24 * 60 };

const Window = z
  .object({ used_percent: z.number().nonnegative(), window_minutes: maybeAmount, resets_at: maybeAmount })
  .transform(
    ({ used_percent, window_minutes, resets_at }): Allowance => ({
      name: nameOf(window_minutes),
      used_percent,
      resets_at: isoDate(resets_at && resets_at * 1000),
    }),
  )
  .nullable()
  .catch(null);

const TokenCount = z.object({
  type: z.literal('token_count'),
  info: z
    .object({ last_token_usage: z.object({ total_tokens: maybeAmount }), model_context_window: maybeAmount })
    .nullable()
    .catch(null),
  rate_limits: z.object({ primary: Window, secondary: Window }).nullable().catch(null),
});

export const USAGE: UsageRecord = {
  marker: '"token_count"',
  shape: z.object({ payload: TokenCount }).transform(({ payload: { info, rate_limits } }) => {
    const allowances = [rate_limits?.primary, rate_limits?.secondary].flatMap((window) => window ?? []);
    return {
      ...(info && { context_tokens: info.last_token_usage.total_tokens, context_window: info.model_context_window }),
      ...(allowances.length > 0 && { allowances }),
    };
  }),
};

function nameOf(minutes: number | null): string {
  if (!minutes) return 'plan’s';
  if (minutes === MINUTES_IN.week) return 'weekly';
  const unit = (['day', 'hour'] as const).find((each) => minutes % MINUTES_IN[each] === 0);
  return unit ? `${minutes / MINUTES_IN[unit]}-${unit}` : `${minutes}-minute`;
}
