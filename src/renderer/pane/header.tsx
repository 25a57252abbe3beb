/** The quiet line above a terminal. */
import {
  Activity,
  Circle,
  CircleDashed,
  CircleHelp,
  CirclePause,
  CircleX,
  Columns2,
  Ellipsis,
  Hand,
  ListOrdered,
  LoaderCircle,
  type LucideIcon,
  Maximize2,
  Minimize2,
  Pencil,
  Plus,
  Rows2,
  ShieldOff,
  Square,
  SquareTerminal,
  TriangleAlert,
  X,
} from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import type { CommandId } from '../../shared/commands.ts';
import { useShortcut } from '../app/shortcuts.ts';
import { toggleInspector, useInspecting } from '../inspector/open.ts';
import { reveal } from '../layout/dock.ts';
import { toggleZoom } from '../layout/moves.ts';
import { closeAgenda, openAgenda, useAgendaTab } from '../queue/open.ts';
import { openShell } from '../workspaces/actions.ts';
import { shortFolder } from '../workspaces/places.ts';
import { beginRenaming, Renamable } from '../workspaces/renaming.tsx';
import { renameAgent } from './actions.ts';
import { closeAgent } from './closing.ts';
import { missingFence, type Status, statusOf, untestedVersion } from './status.ts';

const LOOKS: Record<Status, { word: string; Shape: LucideIcon }> = {
  exited: { word: 'Exited', Shape: Square },
  needs_you: { word: 'Needs you', Shape: Hand },
  parked: { word: 'Parked', Shape: CirclePause },
  shell: { word: 'Shell', Shape: SquareTerminal },
  working: { word: 'Working', Shape: LoaderCircle },
  waiting: { word: 'Waiting', Shape: Ellipsis },
  queue_paused: { word: 'Queue paused', Shape: CirclePause },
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
      <span>{agent.exit_code ? `${word} with ${agent.exit_code}` : word}</span>
    </span>
  );
}

export function PaneTitle({ agent, ref }: { agent: AgentView; ref: Ref<HTMLDivElement> }): ReactNode {
  const { id, name } = agent;
  return (
    <div
      ref={ref}
      className="pane-title"
      onPointerUp={({ target }) => !(target as Element).closest('input, .icon-button') && reveal(id)}
    >
      <Renamable id={id} name={name} label="Pane name" onRename={(to) => renameAgent(agent, to)}>
        <strong title={`${agent.label} in ${shortFolder(agent.cwd)}`} onDoubleClick={() => beginRenaming(id)}>
          {name}
        </strong>
      </Renamable>
      <StatusMark agent={agent} />
      <PaneButton command="close" label={`Close ${name}`} Icon={X} inTab run={() => closeAgent(agent)} />
    </div>
  );
}

/** `zoomed` is left out for a pane that has its workspace to itself. */
export function PaneDetails({ agent, zoomed }: { agent: AgentView; zoomed?: boolean }): ReactNode {
  const { id, name } = agent;
  const unfenced = missingFence(agent);
  const untested = untestedVersion(agent);
  const inspecting = useInspecting(id);
  const planning = useAgendaTab(id) !== undefined;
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
      {agent.headless && (
        <span title="It has no terminal to type into. Send it prompts from the palette or its queue.">Headless</span>
      )}
      {agent.is_agent && <span className="place">{agent.label}</span>}
      <span className="openers">
        <PaneButton command="new_tab" label="New tab" Icon={Plus} run={() => openShell(agent, 'within')} />
        <PaneButton command="split_right" label="Split right" Icon={Columns2} run={() => openShell(agent, 'right')} />
        <PaneButton command="split_down" label="Split down" Icon={Rows2} run={() => openShell(agent, 'below')} />
      </span>
      {zoomed !== undefined && (
        <PaneButton
          command="zoom"
          label={`Zoom ${name}`}
          Icon={zoomed ? Minimize2 : Maximize2}
          pressed={zoomed}
          run={() => toggleZoom(id)}
        />
      )}
      {agent.is_agent && (
        <PaneButton
          command="queue"
          label={`Queue, reminders and mail of ${name}`}
          Icon={ListOrdered}
          pressed={planning}
          run={() => (planning ? closeAgenda(id) : openAgenda(id, 'Queue'))}
        />
      )}
      <PaneButton
        command="inspect"
        label={`Inspect ${name}`}
        Icon={Activity}
        pressed={inspecting}
        run={() => toggleInspector(id)}
      />
    </div>
  );
}

interface PaneButtonProps {
  command: CommandId;
  label: string;
  Icon: LucideIcon;
  pressed?: boolean;
  /** A tab may hold no control of its own, so this one is for the pointer. The keyboard has the command. */
  inTab?: boolean;
  run(): void;
}

function PaneButton({ command, label, Icon, pressed, inTab, run }: PaneButtonProps): ReactNode {
  const shortcut = useShortcut(command);
  const Element = inTab ? 'span' : 'button';
  return (
    <Element
      {...(inTab ? { 'aria-hidden': true } : { type: 'button', 'aria-label': label, 'aria-pressed': pressed })}
      className="icon-button"
      title={shortcut ? `${label} (${shortcut})` : label}
      // Neither the keyboard nor the tab in front should change for a press on a button.
      onPointerDownCapture={(event) => event.stopPropagation()}
      onMouseDown={(event) => event.preventDefault()}
      onClickCapture={(event) => {
        event.stopPropagation();
        run();
      }}
    >
      <Icon />
    </Element>
  );
}
