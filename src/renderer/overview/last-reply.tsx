/** An agent's whole last reply, in the Markdown view that loads nothing and hides nothing. */
import { type ReactNode, useEffect, useState } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { request } from '../app/bridge.ts';
import { useSeenOnceRead } from '../attention/seeing.ts';
import { Detail } from '../decisions/detail.tsx';

/** `folded` leaves the room to a card, until the user opens the reply. */
export function LastReply({ agent, folded }: { agent: AgentView; folded: boolean }): ReactNode {
  const { id, state, glance } = agent;
  const { reply, isCurrent } = useLastReply(id, JSON.stringify([state.turn.id, glance.since, glance.last_message]));
  useSeenOnceRead(agent, isCurrent && !folded);
  const text = reply && <Detail key={reply} decision={{ detail: reply, format: 'markdown', title: '' }} />;

  if (folded) {
    return (
      text && (
        <details className="earlier-reply">
          <summary>Its last reply</summary>
          <div className="last-reply">{text}</div>
        </details>
      )
    );
  }
  return (
    <div className="last-reply">
      {text && state.turn.id !== null && <p className="note">Its reply in the turn before</p>}
      {text || <p className="no-reply">{reply === null && whyNoReply(agent)}</p>}
    </div>
  );
}

/** Undefined until it is known. A view has only the start of a reply, so it is asked for whenever `version` changes. */
function useLastReply(agent: string, version: string): { reply?: string | null; isCurrent: boolean } {
  const [known, setKnown] = useState<{ reply: string | null; version: string }>();
  useEffect(() => {
    // It is refused only when its pane has just gone.
    request('agents.reply', { agent }).then(
      ({ reply }) => setKnown({ reply, version }),
      () => {},
    );
  }, [agent, version]);
  return { reply: known?.reply, isCurrent: known?.version === version };
}

function whyNoReply({ state }: AgentView): string {
  if (state.last_turn.result === 'success') return 'It did not report its reply. Go to the pane to read it.';
  return state.last_turn.result === 'none' ? 'No reply yet.' : 'Its last turn ended with no reply.';
}
