/** The quiet line above a terminal. */

import {
  Activity,
  Columns2,
  FileDiff,
  ListOrdered,
  type LucideIcon,
  Maximize2,
  Minimize2,
  Plus,
  Rows2,
  ShieldOff,
  TriangleAlert,
  X,
} from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import type { AgentView } from '../../shared/agents.ts';
import type { CommandId } from '../../shared/commands.ts';
import { isNamed, shortTitleOf, topicOf } from '../../shared/titles.ts';
import { closeAgenda, openAgenda, useAgendaTab } from '../agenda/open.ts';
import { act } from '../app/act.ts';
import { useShortcut } from '../app/shortcuts.ts';
import { HostTag } from '../hosts/marks.tsx';
import { toggleInspector, useInspecting } from '../inspector/open.ts';
import { reveal } from '../layout/dock.ts';
import { toggleZoom } from '../layout/moves.ts';
import { openShell } from '../workspaces/actions.ts';
import { shortFolder, usePlaces } from '../workspaces/places.ts';
import { beginRenaming, Renamable } from '../workspaces/renaming.tsx';
import { openReview } from '../worktrees/commands.ts';
import { closeAgent } from './closing.ts';
import { missingFence, statusOf, untestedVersion } from './status.ts';
import { StatusMark } from './status-mark.tsx';
import { UsageFigures } from './usage.tsx';

export function PaneTitle({ agent, ref }: { agent: AgentView; ref: Ref<HTMLDivElement> }): ReactNode {
  const { id, name, title } = agent;
  const topic = topicOf(agent);
  return (
    <div
      ref={ref}
      className="pane-title"
      data-shell={statusOf(agent) === 'shell'}
      onPointerUp={({ target }) => !(target as Element).closest('input, .icon-button') && reveal(id)}
    >
      <Renamable id={id} name={name} label="Pane name" onRename={(to) => act('agents.rename', { agent: id, name: to })}>
        <strong title={`${name}: ${agent.label} in ${shortFolder(agent.cwd)}`} onDoubleClick={() => beginRenaming(id)}>
          {shortTitleOf(agent)}
        </strong>
        {topic && (
          <span className="topic" title={topic}>
            {topic}
          </span>
        )}
      </Renamable>
      <StatusMark agent={agent} />
      <PaneButton command="close" label={`Close ${title}`} Icon={X} inTab run={() => closeAgent(agent)} />
    </div>
  );
}

/** `zoomed` is left out for a pane that has its workspace to itself. */
export function PaneDetails({ agent, zoomed }: { agent: AgentView; zoomed?: boolean }): ReactNode {
  const { id } = agent;
  const name = shortTitleOf(agent);
  const unfenced = missingFence(agent);
  const untested = untestedVersion(agent);
  const inspecting = useInspecting(id);
  const planning = useAgendaTab(id) !== undefined;
  const isInRepository = usePlaces(({ branches }) => Boolean(branches[agent.cwd]));
  return (
    <div className="pane-details">
      {unfenced && (
        <span className="unfenced" title={unfenced}>
          <ShieldOff />
          {agent.state.observation_channels[0]?.state === 'screen_only' ? 'Watching its screen only' : 'No hooks'}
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
      <UsageFigures usage={agent.usage} />
      <HostTag of={id} />
      {agent.is_agent && isNamed(agent) && <span className="place">{agent.label}</span>}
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
      {agent.is_agent && isInRepository && (
        <PaneButton
          command="changes"
          label={`Review the changes of ${name}`}
          Icon={FileDiff}
          run={() => openReview(id)}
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
