/** Which events deserve a native notification, and what it says. */
import type { InterlockEvent } from '../../shared/events.ts';
import { STOPPED_BECAUSE } from '../../shared/wording.ts';

export interface Notice {
  /** A later notice with the same cause replaces this one. */
  cause: string;
  title: string;
  body: string;
}

const KEYS = { send_keys: 'Keys', interrupt: 'Interrupt', discard: 'Discard' };

export function noticeOf(event: InterlockEvent): Notice | null {
  if (event.kind !== 'control_prompt_refused' && event.kind !== 'control_keys_refused') return null;
  const { decision_id, paste_delivered, reason = 'decision_pending' } = event.details;
  const isPrompt = event.kind === 'control_prompt_refused';
  const overDecision = isPrompt && event.source === 'direct' && decision_id !== undefined;
  if (event.error_code !== 'AGENT_BUSY' && !overDecision) return null;

  const cause = `${event.agent_id} ${decision_id ?? reason}`;
  const because = `because ${STOPPED_BECAUSE[reason]}`;
  if (!isPrompt) {
    const title = `${KEYS[event.action]} held back: ${event.agent} is busy`;
    return { cause, title, body: `Interlock stopped ${because}. Nothing was pasted.` };
  }
  return {
    cause,
    title: `Prompt held back: ${event.agent} is busy`,
    body: paste_delivered
      ? `The text was pasted, but Enter was not pressed ${because}. Resume or discard it in ${event.agent}.`
      : `Nothing was pasted into ${event.agent}, ${because}.`,
  };
}

/** Linux notification daemons read a body as markup. */
export function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
