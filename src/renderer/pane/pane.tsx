/** One agent's terminal, with whatever waits for the user laid over it. */

import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { hasCard, needsUser } from '../../shared/attention.ts';
import { waitsForTime } from '../../shared/latest.ts';
import { shortTitleOf } from '../../shared/titles.ts';
import { describeSetUp } from '../../shared/worktrees.ts';
import { useAgendaTab } from '../agenda/open.ts';
import { AgendaPanel } from '../agenda/panel.tsx';
import { QueueStrip } from '../agenda/strip.tsx';
import { seeOnInput } from '../attention/seeing.ts';
import { Contained } from '../controls/contained.tsx';
import { Outage } from '../hosts/outage.tsx';
import { Inspector } from '../inspector/inspector.tsx';
import { useInspecting } from '../inspector/open.ts';
import { reveal, useWantedFocus } from '../layout/dock.ts';
import { useCovered } from '../palette/pages.ts';
import { TerminalSurface } from '../terminal/surface.tsx';
import type { Edge, TerminalView } from '../terminal/terminal-view.ts';
import { SetUp } from '../worktrees/set-up.tsx';
import { useWorktreeOf } from '../worktrees/store.ts';
import { Cards } from './cards.tsx';
import { ExitBar } from './exit-bar.tsx';
import { HoldBar } from './hold-bar.tsx';
import { LimitBar } from './limit-bar.tsx';

export function Pane({ agent }: { agent: AgentView }): ReactNode {
  const cards = useRef<HTMLDivElement>(null);
  const setUp = useRef<HTMLElement>(null);
  const inspector = useRef<HTMLElement>(null);
  const inspecting = useInspecting(agent.id);
  const agenda = useRef<HTMLElement>(null);
  const tab = useAgendaTab(agent.id);
  const [terminal, setTerminal] = useState<TerminalView>();
  const [freeEdge, setFreeEdge] = useState<Edge>('top');
  const wanted = useWantedFocus((focus) => (focus?.agent === agent.id ? focus.part : null));
  const covered = useCovered();

  useEffect(() => {
    if (!wanted || !terminal || covered) return;
    const part = {
      terminal,
      cards: cards.current ?? setUp.current,
      inspector: inspector.current,
      agenda: agenda.current,
    }[wanted];
    (part ?? terminal).focus();
    useWantedFocus.setState(null, true);
  }, [wanted, terminal, covered]);

  const worktree = useWorktreeOf(agent.id);
  const isSettingUp = worktree !== undefined && describeSetUp(worktree) !== null;
  const hasPanel = inspecting || tab !== undefined;
  return (
    <section
      className="pane"
      aria-label={`${shortTitleOf(agent)} pane`}
      data-needs-you={needsUser(agent)}
      {...seeOnInput(agent)}
    >
      <TerminalSurface agent={agent} onView={setTerminal} onFreeEdge={setFreeEdge} />
      <HoldBar agent={agent} />
      <LimitBar agent={agent} />
      {/* That bar stands in for the queue's strip, unless the strip has something else to ask of the user. */}
      {!hasPanel && !isSettingUp && (!waitsForTime(agent) || agent.queue.needs_user) && <QueueStrip agent={agent} />}
      {/* A card comes first, such as the agent's question on trusting its new folder. */}
      {!hasCard(agent) && <SetUp worktree={worktree} ref={setUp} onLeave={() => reveal(agent.id)} />}
      <div className="overlays" data-panel={hasPanel}>
        <div aria-live="polite">
          {hasCard(agent) && <Cards agent={agent} edge={hasPanel ? 'top' : freeEdge} ref={cards} />}
        </div>
        {inspecting && (
          <Contained>
            <Inspector agent={agent} ref={inspector} />
          </Contained>
        )}
        {tab && <AgendaPanel agent={agent} tab={tab} ref={agenda} />}
      </div>
      {agent.exit_code !== null && <ExitBar agent={agent} />}
      <Outage pane={agent.id} />
    </section>
  );
}
