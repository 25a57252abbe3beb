import type { Decision, DecisionOption } from '../../shared/decisions.ts';
import type { Pending } from './decisions.ts';

/** What the user may choose outside the terminal. The hook's account comes first, since the screen's may be cut off. */
export function optionsOf({ request, dialog }: Pending): DecisionOption[] {
  return (request?.ask.options ?? dialog?.choices ?? []).map(({ id, label }) => ({ id, label }));
}

export function describe(decision: Pending, agent: { id: string; name: string }, unread: boolean): Decision {
  const { kind = 'other', title = '', detail = '' } = decision.request?.ask ?? decision.dialog ?? {};
  return {
    id: decision.id,
    agent: agent.name,
    agent_id: agent.id,
    kind,
    title,
    detail,
    format: decision.request?.ask.format ?? 'text',
    options: unread ? [] : optionsOf(decision),
    needs_user: unread || decision.dialog !== null || decision.waiter !== null,
  };
}
