/** How each vendor's API says that a plan is partly used, and that it is used up. Times are milliseconds since 1970. */
import type { AgentName } from './homes.ts';
import type { Failure } from './model.ts';

const seconds = (time: number) => Math.round(time / 1000);

/** The headers that say how much of a five-hour allowance is used. Each agent reads only its own vendor's. */
export function allowanceHeaders(percent: number, resetsAt: number) {
  return {
    'anthropic-ratelimit-unified-status': percent < 100 ? 'allowed' : 'rejected',
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    'anthropic-ratelimit-unified-reset': seconds(resetsAt),
    'anthropic-ratelimit-unified-5h-utilization': percent / 100,
    'anthropic-ratelimit-unified-5h-reset': seconds(resetsAt),
    'x-codex-primary-used-percent': percent,
    'x-codex-primary-window-minutes': 300,
    'x-codex-primary-reset-at': seconds(resetsAt),
  };
}

export const LIMIT_REACHED: Record<AgentName, (resetsAt: number) => Failure> = {
  claude: (resetsAt) => ({
    status: 429,
    headers: allowanceHeaders(100, resetsAt),
    error: { type: 'rate_limit_error', message: 'This request would exceed your rate limit.' },
  }),
  codex: (resetsAt) => ({
    status: 429,
    headers: allowanceHeaders(100, resetsAt),
    error: { type: 'usage_limit_reached', message: 'The usage limit has been reached', resets_at: seconds(resetsAt) },
  }),
  copilot: () => ({
    status: 402,
    error: { type: 'quota_exceeded', message: 'You have reached your usage limit.' },
  }),
  gemini: (resetsAt) => ({
    status: 429,
    error: {
      type: 'RESOURCE_EXHAUSTED',
      message: `You exceeded your current quota. Please retry in ${seconds(resetsAt - Date.now())}s.`,
    },
  }),
  kimi: () => ({
    status: 403,
    error: { type: 'access_terminated_error', message: "You've reached your usage limit for this billing cycle." },
  }),
  opencode: (resetsAt) => ({
    status: 429,
    headers: { 'retry-after': seconds(resetsAt - Date.now()) },
    error: { type: 'rate_limit_error', message: 'Usage limit reached.' },
  }),
  pi: () => ({ status: 429, error: { type: 'rate_limit_error', message: 'Usage limit reached.' } }),
  qwen: () => ({
    status: 403,
    error: { type: 'insufficient_quota', message: "You've reached your usage limit for this billing cycle." },
  }),
};
