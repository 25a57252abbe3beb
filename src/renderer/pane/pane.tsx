/** One agent's terminal, with whatever waits for the user laid over it. */
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { Inspector } from '../inspector/inspector.tsx';
import { useInspecting } from '../inspector/open.ts';
import { useWantedFocus } from '../layout/dock.ts';
import { usePage } from '../palette/pages.ts';
import { TerminalSurface } from '../terminal/surface.tsx';
import type { Edge, TerminalView } from '../terminal/terminal-view.ts';
import { Cards } from './cards.tsx';
import { ExitBar } from './exit-bar.tsx';
import { needsUser } from './status.ts';

export function Pane({ agent }: { agent: AgentView }): ReactNode {
  const cards = useRef<HTMLDivElement>(null);
  const inspector = useRef<HTMLElement>(null);
  const inspecting = useInspecting(agent.id);
  const [terminal, setTerminal] = useState<TerminalView>();
  const [freeEdge, setFreeEdge] = useState<Edge>('top');
  const wanted = useWantedFocus((focus) => (focus?.agent === agent.id ? focus.part : null));
  // Nothing behind the palette can take the keyboard.
  const covered = usePage((page) => page !== null);

  useEffect(() => {
    if (!wanted || !terminal || covered) return;
    const part = { terminal, cards: cards.current, inspector: inspector.current }[wanted];
    (part ?? terminal).focus();
    useWantedFocus.setState(null, true);
  }, [wanted, terminal, covered]);

  const waiting = needsUser(agent);
  return (
    <section className="pane" aria-label={`${agent.name} pane`} data-needs-you={waiting}>
      <TerminalSurface agent={agent} onView={setTerminal} onFreeEdge={setFreeEdge} />
      <div className="overlays" data-inspecting={inspecting}>
        <div aria-live="polite">
          {waiting && <Cards agent={agent} edge={inspecting ? 'top' : freeEdge} ref={cards} />}
        </div>
        {inspecting && <Inspector agent={agent} ref={inspector} />}
      </div>
      {agent.exit_code !== null && <ExitBar agent={agent} />}
    </section>
  );
}
