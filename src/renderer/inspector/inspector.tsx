/** What Interlock believes about a pane, and why. It lies over the terminal, since a resize makes an agent repaint. */
import { Download, Flag, X } from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { request } from '../app/bridge.ts';
import { announce, complain } from '../app/toast.tsx';
import { Facts } from './facts.tsx';
import { toggleInspector } from './open.ts';
import { Time, Timeline, useEvents } from './timeline.tsx';
import { Verdicts } from './verdicts.tsx';

export function Inspector({ agent, ref }: { agent: AgentView; ref: Ref<HTMLElement> }): ReactNode {
  const events = useEvents(agent.id);
  const mismatch = events.findLast(({ kind }) => kind === 'admission_mismatch');
  const close = (): void => toggleInspector(agent.id);
  const save = (): void => {
    request('screen.save', { agent: agent.id }).then((file) => file && announce(`Saved ${file}`), complain);
  };

  return (
    <aside
      className="inspector"
      aria-label={`Inspector for ${agent.name}`}
      ref={ref}
      tabIndex={-1}
      onKeyDown={({ key }) => key === 'Escape' && close()}
    >
      <header>
        <h2>Inspector</h2>
        <button type="button" className="icon-button" aria-label="Close the inspector" onClick={close}>
          <X />
        </button>
      </header>
      <div className="sections">
        {mismatch && (
          <p className="mismatch" role="alert">
            <Flag />
            <span>
              <strong>Admitted as ready, but the agent queued it.</strong> At <Time of={mismatch} /> a prompt went in on
              a screen that looked idle, and then showed up as pending input.
            </span>
          </p>
        )}
        <Verdicts agent={agent} />
        <Facts agent={agent} />
        <Timeline events={events} />
      </div>
      <footer>
        <span className="note">It holds all that is on screen. Read it before sharing.</span>
        <button type="button" className="button" onClick={save}>
          <Download />
          Save this screen
        </button>
      </footer>
    </aside>
  );
}
