/** One agent's terminal, with whatever waits for the user laid over it. */
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { Inspector } from '../inspector/inspector.tsx';
import { useInspecting } from '../inspector/open.ts';
import { useWantedFocus } from '../layout/dock.ts';
import { usePage } from '../palette/pages.ts';
import { useAgendaTab } from '../queue/open.ts';
import { AgendaPanel } from '../queue/panel.tsx';
import { QueueStrip } from '../queue/strip.tsx';
import { TerminalSurface } from '../terminal/surface.tsx';
import type { Edge, TerminalView } from '../terminal/terminal-view.ts';
import { Cards } from './cards.tsx';
import { ExitBar } from './exit-bar.tsx';
import { hasCard, needsUser } from './status.ts';

export function Pane({ agent }: { agent: AgentView }): ReactNode {
  const cards = useRef<HTMLDivElement>(null);
  const inspector = useRef<HTMLElement>(null);
  const inspecting = useInspecting(agent.id);
  const agenda = useRef<HTMLElement>(null);
  const tab = useAgendaTab(agent.id);
  const [terminal, setTerminal] = useState<TerminalView>();
  const [freeEdge, setFreeEdge] = useState<Edge>('top');
  const wanted = useWantedFocus((focus) => (focus?.agent === agent.id ? focus.part : null));
  // Nothing behind the palette can take the keyboard.
  const covered = usePage((page) => page !== null);

  useEffect(() => {
    if (!wanted || !terminal || covered) return;
    const part = { terminal, cards: cards.current, inspector: inspector.current, agenda: agenda.current }[wanted];
    (part ?? terminal).focus();
    useWantedFocus.setState(null, true);
  }, [wanted, terminal, covered]);

  const hasPanel = inspecting || tab !== undefined;
  return (
    <section className="pane" aria-label={`${agent.name} pane`} data-needs-you={needsUser(agent)}>
      <TerminalSurface agent={agent} onView={setTerminal} onFreeEdge={setFreeEdge} />
      {!hasPanel && <QueueStrip agent={agent} />}
      <div className="overlays" data-inspecting={hasPanel}>
        <div aria-live="polite">
          {hasCard(agent) && <Cards agent={agent} edge={hasPanel ? 'top' : freeEdge} ref={cards} />}
        </div>
        {inspecting && <Inspector agent={agent} ref={inspector} />}
        {tab && <AgendaPanel agent={agent} tab={tab} ref={agenda} />}
      </div>
      {agent.exit_code !== null && <ExitBar agent={agent} />}
    </section>
  );
}
