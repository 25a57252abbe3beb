/** Having a queue go on when a usage limit resets, from a button or a command. */
import { AlarmClock, AlarmClockOff } from 'lucide-react';
import type { AgentView } from '../../shared/agents.ts';
import { act } from '../app/act.ts';
import type { Actions } from '../app/actions.ts';

export const LIMIT_ACTIONS = {
  resume_at_reset: {
    icon: AlarmClock,
    action: ({ active }) => (active && canResumeAtReset(active) ? () => resumeAtReset(active) : undefined),
  },
  cancel_timed_resume: {
    icon: AlarmClockOff,
    action: ({ active }) => (active?.queue.resumes_at ? () => cancelTimedResume(active) : undefined),
  },
} satisfies Actions;

export function canResumeAtReset({ usage: { limit }, queue }: AgentView): boolean {
  return Boolean(limit?.resets_at) && !limit?.retries && queue.resumes_at === null;
}

export function resumeAtReset({ id }: AgentView): void {
  act('queue.resume_at', { agent: id });
}

export function cancelTimedResume({ id }: AgentView): void {
  act('queue.cancel_resume', { agent: id });
}
