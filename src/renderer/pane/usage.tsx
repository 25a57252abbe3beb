/** An agent's context and cost in a few quiet characters, for a header or a list. It is absent if none is reported. */
import type { ReactNode } from 'react';
import {
  currentAllowances,
  describeAllowance,
  describeContext,
  dollars,
  shortTokens,
  type Usage,
} from '../../shared/usage.ts';
import { useNow } from '../controls/now.ts';

/** An allowance takes room of its own only from here on. Before that it is in the tooltip. */
const NEARLY_SPENT_PERCENT = 80;

export function UsageFigures({ usage }: { usage: Usage }): ReactNode {
  const { context_tokens: tokens, context_percent: percent, cost_usd: cost } = usage;
  const now = useNow((usage.allowances ?? []).map(({ resets_at }) => resets_at));
  const allowances = currentAllowances(usage, now).sort((a, b) => b.used_percent - a.used_percent);
  const tight = usage.limit ? undefined : allowances.find(({ used_percent }) => used_percent >= NEARLY_SPENT_PERCENT);
  if (!tokens && !percent && !cost && !tight) return null;
  const context = describeContext(usage);
  const words = [
    ...(context ? [`Context: ${context}`] : []),
    ...(cost ? [`Cost: ${dollars(cost)}, as the agent reckons it`] : []),
    ...allowances.map((allowance) => describeAllowance(allowance, now)),
  ].join('\n');
  return (
    <span className="usage" role="img" aria-label={words} title={words}>
      {percent !== null && (
        <span>
          <Ring percent={percent} />
          {percent}%
        </span>
      )}
      {percent === null && tokens !== null && <span>{shortTokens(tokens)} tokens</span>}
      {cost ? <span className="further">{dollars(cost)}</span> : null}
      {tight && (
        <span className="further">
          {Math.round(tight.used_percent)}% of {tight.name} limit
        </span>
      )}
    </span>
  );
}

function Ring({ percent }: { percent: number }): ReactNode {
  return (
    <svg viewBox="0 0 12 12" aria-hidden>
      <circle cx="6" cy="6" r="4.75" className="track" />
      <circle cx="6" cy="6" r="4.75" pathLength="100" strokeDasharray={`${percent} 100`} transform="rotate(-90 6 6)" />
    </svg>
  );
}
