/** What Interlock believes about a pane, and why. */
import { Download, Flag } from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { request } from '../app/bridge.ts';
import { announce, complain } from '../app/toast.tsx';
import { SidePanel } from '../pane/side-panel.tsx';
import { Declared } from './declared.tsx';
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
    <SidePanel name="Inspector" of={agent.name} heading={<h2>Inspector</h2>} ref={ref} onClose={close}>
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
        {agent.state.observation_channels[0]?.state === 'screen_only' && <Declared agent={agent.id} />}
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
    </SidePanel>
  );
}
