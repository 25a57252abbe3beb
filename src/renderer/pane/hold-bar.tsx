/** One line over the terminal while its agent is on hold: which call waits, and the way to let it go on. */
import { OctagonPause, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { speltLine } from '../../shared/hidden-characters.ts';
import { describeHold, isOnHold } from '../../shared/hold.ts';
import { setHold } from './hold.ts';

export function HoldBar({ agent }: { agent: AgentView }): ReactNode {
  const { hold } = agent;
  if (!hold) return null;
  const words = speltLine(describeHold(hold));
  return (
    <section className="hold-bar" aria-label="Hold" data-state={hold.state}>
      {isOnHold(hold) ? <OctagonPause /> : <TriangleAlert />}
      <strong>{isOnHold(hold) ? 'On hold' : 'Not held'}</strong>
      <span role="status" title={words}>
        {words}
      </span>
      <button
        type="button"
        className="button"
        // The keyboard stays where it is, since this button is about to go.
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => setHold(agent, false)}
      >
        Release
      </button>
    </section>
  );
}
