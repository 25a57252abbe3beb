/** The quiet line above a terminal. */
import {
  Activity,
  Circle,
  CircleDashed,
  CircleHelp,
  CirclePause,
  CircleX,
  Ellipsis,
  Hand,
  LoaderCircle,
  type LucideIcon,
  Pencil,
  ShieldOff,
  Square,
  SquareTerminal,
  TriangleAlert,
  X,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import { shortcutLabel } from '../app/shortcuts.ts';
import { toggleInspector, useInspecting } from '../inspector/open.ts';
import { reveal } from '../layout/dock.ts';
import { closeAgent } from './actions.ts';
import { missingFence, type Status, statusOf, untestedVersion } from './status.ts';

const LOOKS: Record<Status, { word: string; Shape: LucideIcon }> = {
  exited: { word: 'Exited', Shape: Square },
  needs_you: { word: 'Needs you', Shape: Hand },
  parked: { word: 'Parked', Shape: CirclePause },
  shell: { word: 'Shell', Shape: SquareTerminal },
  working: { word: 'Working', Shape: LoaderCircle },
  waiting: { word: 'Waiting', Shape: Ellipsis },
  unknown: { word: 'Unknown', Shape: CircleHelp },
  draft: { word: 'Draft', Shape: Pencil },
  settling: { word: 'Settling', Shape: CircleDashed },
  failed: { word: 'Turn failed', Shape: CircleX },
  ready: { word: 'Ready', Shape: Circle },
};

export function StatusMark({ agent }: { agent: AgentView }): ReactNode {
  const status = statusOf(agent);
  const { word, Shape } = LOOKS[status];
  return (
    <span className="status" data-status={status}>
      <Shape />
      {agent.exit_code ? `${word} with ${agent.exit_code}` : word}
    </span>
  );
}

export function PaneTitle({ agent }: { agent: AgentView }): ReactNode {
  return (
    <div className="pane-title" onPointerUp={() => reveal(agent.id)}>
      <strong>{agent.name}</strong>
      <StatusMark agent={agent} />
    </div>
  );
}

export function PaneDetails({ agent }: { agent: AgentView }): ReactNode {
  const unfenced = missingFence(agent);
  const untested = untestedVersion(agent);
  const inspecting = useInspecting(agent.id);
  return (
    <div className="pane-details">
      {unfenced && (
        <span className="unfenced" title={unfenced}>
          <ShieldOff />
          No hooks, no fence
        </span>
      )}
      {untested && (
        <span className="untested" role="img" aria-label="Untested version" title={untested}>
          <TriangleAlert />
        </span>
      )}
      <span className="place" title={agent.cwd}>
        {agent.label} · {agent.cwd.split('/').findLast(Boolean) ?? agent.cwd}
      </span>
      <button
        type="button"
        className="icon-button"
        aria-label={`Inspect ${agent.name}`}
        aria-pressed={inspecting}
        title={`Inspect (${shortcutLabel('inspect')})`}
        onClick={() => toggleInspector(agent.id)}
      >
        <Activity />
      </button>
      <button
        type="button"
        className="icon-button"
        aria-label={`Close ${agent.name}`}
        onClick={() => closeAgent(agent)}
      >
        <X />
      </button>
    </div>
  );
}
