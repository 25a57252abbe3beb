/** What the user can do to a pane, whether from a button or a command. */
import type { AgentView } from '../../shared/agents.ts';
import { describeSubmission } from '../../shared/wording.ts';
import { request } from '../app/bridge.ts';
import { announce, complain } from '../app/toast.tsx';

export function resumeParked({ id, title }: AgentView): void {
  request('prompts.resume', { agent: id }).then(
    ({ submission }) => announce(describeSubmission(submission.state, title)),
    complain,
  );
}

export function discardParked({ id, title }: AgentView): void {
  request('prompts.discard', { agent: id }).then(
    ({ submission }) => announce(describeSubmission(submission.state, title)),
    complain,
  );
}
