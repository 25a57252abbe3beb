/** What each policy would say to a prompt now, and every reason for it. */
import { Ban, Check, ListEnd, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import type { AdmissionPolicy, Verdict } from '../../shared/prompts.ts';
import { POLICIES, useVerdict } from '../palette/policies.ts';

const OUTCOMES: Record<Verdict['outcome'], { words: string; Shape: LucideIcon }> = {
  send: { words: 'Would send', Shape: Check },
  queue_in_agent: { words: 'Would queue in the agent', Shape: ListEnd },
  refuse: { words: 'Would refuse', Shape: Ban },
};

export function Verdicts({ agent }: { agent: AgentView }): ReactNode {
  return (
    <section className="verdicts">
      <h3>A prompt sent now</h3>
      <ul>
        {POLICIES.map(({ value }) => (
          <PolicyVerdict key={value} agent={agent} policy={value} />
        ))}
      </ul>
    </section>
  );
}

function PolicyVerdict({ agent, policy }: { agent: AgentView; policy: AdmissionPolicy }): ReactNode {
  const verdict = useVerdict(agent, policy);
  if (!verdict) return null;
  const { words, Shape } = OUTCOMES[verdict.outcome];
  const explanations = new Set(verdict.reasons.map(({ explanation }) => explanation));
  return (
    <li aria-label={policy}>
      <code>{policy}</code>
      <span className="outcome" data-outcome={verdict.outcome}>
        <Shape />
        {words}
      </span>
      {verdict.error_code && (
        <details>
          <summary>{[...explanations].join(' ')}</summary>
          <pre>{[verdict.error_code, ...verdict.reasons.map(({ fact }) => fact)].join('\n')}</pre>
        </details>
      )}
    </li>
  );
}
