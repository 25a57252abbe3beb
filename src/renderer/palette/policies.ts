/** The admission policies, as the window names them. */
import { useEffect, useState } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import type { AdmissionPolicy, Verdict } from '../../shared/prompts.ts';
import { request } from '../app/bridge.ts';

export const POLICIES: { value: AdmissionPolicy; label: string }[] = [
  { value: 'ready_only', label: 'Only if ready' },
  { value: 'if_no_pending', label: 'If nothing is queued' },
  { value: 'always', label: 'Always' },
];

/** What the policy would say now, asked again whenever the agent changes. */
export function useVerdict(agent: AgentView | undefined, policy: AdmissionPolicy): Verdict | undefined {
  const [verdict, setVerdict] = useState<Verdict>();
  useEffect(() => {
    if (agent)
      request('prompts.preview', { agent: agent.id, admission_policy: policy }).then(setVerdict, () =>
        setVerdict(undefined),
      );
  }, [agent, policy]);
  return agent && verdict;
}
