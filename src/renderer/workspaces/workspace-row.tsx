/** One workspace in the sidebar. Drag it to reorder, and drag one of its agents to another workspace to move it. */

import { X } from 'lucide-react';
import { type DragEvent, type KeyboardEvent, type ReactNode, useState } from 'react';
import { needsUser } from '../../shared/attention.ts';
import { hostOf } from '../../shared/host-names.ts';
import type { Workspace } from '../../shared/layout.ts';
import { useAgents } from '../app/agents.ts';
import { complain } from '../app/toast.tsx';
import { HostMark } from '../hosts/marks.tsx';
import { useOutage } from '../hosts/store.ts';
import { refocus } from '../layout/dock.ts';
import { closeWorkspace } from './actions.ts';
import { AgentRow } from './agent-row.tsx';
import { Place } from './place.tsx';
import { beginRenaming, Renamable } from './renaming.tsx';
import { moveAgent, moveWorkspace, openWorkspace, updateWorkspace, useWorkspaces } from './store.ts';

const DRAGGED = { workspace: 'application/x-interlock-workspace', agent: 'application/x-interlock-agent' };

export function WorkspaceRow({ workspace, index }: { workspace: Workspace; index: number }): ReactNode {
  const { id, name, folder, agents } = workspace;
  const current = useWorkspaces((layout) => layout.current === id);
  const waiting = useAgents((all) => all.agents.some((agent) => agents.includes(agent.id) && needsUser(agent)));
  const outage = useOutage(folder);
  // Each pane's row tells of an outage, so the heading does only when there are none.
  const hasRows = useAgents((all) => all.agents.some((agent) => agents.includes(agent.id)));
  const [aimedAt, setAimedAt] = useState(false);

  const aim = (event: DragEvent): void => {
    if (!Object.values(DRAGGED).some((type) => event.dataTransfer.types.includes(type))) return;
    event.preventDefault();
    setAimedAt(true);
  };
  const drop = ({ dataTransfer }: DragEvent): void => {
    setAimedAt(false);
    const agent = useAgents.getState().agents.find((each) => each.id === dataTransfer.getData(DRAGGED.agent));
    if (!agent) moveWorkspace(dataTransfer.getData(DRAGGED.workspace), index);
    else if (hostOf(agent.id) !== hostOf(folder)) complain('A workspace has the panes of one machine.');
    else if (!agents.includes(agent.id)) moveAgent(agent, id);
  };
  const reorder = ({ altKey, key }: KeyboardEvent): void => {
    if (altKey && key === 'ArrowUp') moveWorkspace(id, index - 1);
    if (altKey && key === 'ArrowDown') moveWorkspace(id, index + 1);
  };

  return (
    <li
      className="workspace"
      aria-label={name}
      aria-current={current}
      data-needs-you={waiting}
      data-aimed-at={aimedAt}
      onDragOver={aim}
      onDragLeave={() => setAimedAt(false)}
      onDrop={drop}
    >
      <Renamable
        id={id}
        name={name}
        label="Workspace name"
        onRename={(to) => updateWorkspace(id, { name: to, named: true })}
      >
        <button
          type="button"
          className="workspace-head"
          draggable
          onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED.workspace, id)}
          onClick={() => {
            openWorkspace(id);
            refocus();
          }}
          onDoubleClick={() => beginRenaming(id)}
          onKeyDown={reorder}
        >
          <strong>{name}</strong>
          {index < 9 && <kbd aria-hidden>{index + 1}</kbd>}
          <Place folder={folder} />
          {outage && !hasRows && <HostMark host={outage} />}
        </button>
      </Renamable>
      <button
        type="button"
        className="icon-button"
        aria-label={`Close the workspace ${name}`}
        onClick={() => closeWorkspace(workspace)}
      >
        <X />
      </button>
      <ul>
        {agents.map((agent) => (
          <AgentRow
            key={agent}
            id={agent}
            onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED.agent, agent)}
          />
        ))}
      </ul>
    </li>
  );
}
