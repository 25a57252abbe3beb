/** Who gets the prompt: for each agent, what it would do now, and what became of the last attempt. */

import { ArrowRight, Check, CircleAlert, Clock, type LucideIcon, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { describeOutage } from '../../shared/hosts.ts';
import { isDelivered, isSafeToResend, type Receipt, type SendMode } from '../../shared/palette.ts';
import { useOutage } from '../hosts/store.ts';
import { PaneName } from '../pane/name.tsx';
import { StatusMark } from '../pane/status-mark.tsx';
import { changeDraft } from './draft.ts';
import { type Forecast, forecastDirect, forecastQueued } from './forecast.ts';
import { leaveFor } from './leave.ts';
import { useMemory } from './memory.ts';
import { useVerdict } from './policies.ts';

const SHAPES: Record<Forecast['outcome'], LucideIcon> = { send: ArrowRight, wait: Clock, refuse: X };

export function Recipients({ agents, mode }: { agents: AgentView[]; mode: SendMode }): ReactNode {
  const { recipients, receipts } = useMemory(({ draft }) => draft);
  const receiptOf = (id: string): Receipt | undefined => receipts.find(({ agent }) => agent === id);
  // A shell would run the prompt as a command, and an agent that has it would get it twice.
  const everyone = agents
    .filter(({ id, is_agent, exit_code }) => is_agent && exit_code === null && !mayHaveIt(receiptOf(id)))
    .map(({ id }) => id);
  const toEveryone = everyone.length > 0 && everyone.every((id) => recipients.includes(id));

  return (
    <div className="field">
      <span>To</span>
      <fieldset className="recipients" aria-label="To">
        {agents.length > 1 && (
          <label>
            <input
              type="checkbox"
              checked={toEveryone}
              onChange={() => changeDraft({ recipients: toEveryone ? [] : everyone })}
            />
            {receipts.some(mayHaveIt) ? 'All agents that do not have it' : 'All agents'}
          </label>
        )}
        <ul>
          {agents.map((agent) => {
            const [chosen, receipt] = [recipients.includes(agent.id), receiptOf(agent.id)];
            const toggled = chosen ? recipients.filter((id) => id !== agent.id) : [...recipients, agent.id];
            return (
              <li key={agent.id} aria-label={agent.title}>
                <label>
                  <input type="checkbox" checked={chosen} onChange={() => changeDraft({ recipients: toggled })} />
                  <PaneName agent={agent} />
                  <StatusMark agent={agent} />
                </label>
                {chosen && <Preview agent={agent} mode={mode} />}
                {receipt && <Result agent={agent} receipt={receipt} />}
              </li>
            );
          })}
        </ul>
      </fieldset>
    </div>
  );
}

function mayHaveIt(receipt: Receipt | undefined): boolean {
  return receipt !== undefined && !isSafeToResend(receipt);
}

function Preview({ agent, mode }: { agent: AgentView; mode: SendMode }): ReactNode {
  const verdict = useVerdict(agent, mode === 'queue' ? 'ready_only' : mode);
  const outage = useOutage(agent.id);
  const usual = mode === 'queue' ? forecastQueued(agent) : verdict && forecastDirect(verdict);
  const forecast: Forecast | undefined = outage
    ? { outcome: 'refuse', text: `Would be refused. ${describeOutage(outage)}` }
    : usual;
  if (!forecast) return null;
  const Shape = SHAPES[forecast.outcome];
  return (
    <p className="forecast" data-outcome={forecast.outcome}>
      <Shape />
      {forecast.text}
    </p>
  );
}

function Result({ agent, receipt }: { agent: AgentView; receipt: Receipt }): ReactNode {
  const delivered = isDelivered(receipt);
  const isOutdated = receipt.outcome === 'parked' && !agent.state.parked_submission;
  return (
    <p className="receipt" role={delivered ? 'status' : 'alert'}>
      {delivered ? <Check /> : <CircleAlert />}
      <span className="spacer">
        {isOutdated
          ? `It was parked in ${agent.title}, and has since been sent, edited or discarded.`
          : receipt.message}
      </span>
      {!delivered && (
        <button type="button" className="button" onClick={() => leaveFor(agent)}>
          Go to the pane
        </button>
      )}
    </p>
  );
}
