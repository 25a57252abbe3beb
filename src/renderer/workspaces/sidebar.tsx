/** The column at the window's left: a list of sections, each with a heading and its actions. */

import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import icon from '../../../resources/icon.svg';
import { chooseHost } from '../hosts/commands.ts';
import { HostRow } from '../hosts/items.tsx';
import { useHosts } from '../hosts/store.ts';
import { RunRow, useShownRuns } from '../recipes/run-rows.tsx';
import { newTask } from '../tasks/commands.ts';
import { SidebarTasks } from '../tasks/task-row.tsx';
import { WorktreesButton } from '../worktrees/list-button.tsx';
import { newWorkspace } from './actions.ts';
import { useWorkspaces } from './store.ts';
import { WorkspaceRow } from './workspace-row.tsx';

export function Sidebar(): ReactNode {
  const { workspaces, sidebar } = useWorkspaces();
  const runs = useShownRuns();
  const { hosts } = useHosts();
  if (!sidebar || workspaces.length + hosts.length === 0) return null;
  return (
    <nav className="sidebar" aria-label="Sidebar">
      <span className="brand">
        <img src={icon} alt="" />
        Interlock
      </span>
      <div className="sections">
        <Section title="Workspaces" add={{ label: 'New workspace', run: newWorkspace }}>
          {workspaces.map((workspace, index) => (
            <WorkspaceRow key={workspace.id} workspace={workspace} index={index} />
          ))}
        </Section>
        <Section title="Tasks" add={{ label: 'New task', run: newTask }} tool={<WorktreesButton />}>
          <SidebarTasks />
        </Section>
        {runs.length > 0 && (
          <Section title="Runs">
            {runs.map((run) => (
              <RunRow key={run.id} run={run} />
            ))}
          </Section>
        )}
        {hosts.length > 0 && (
          <Section title="Hosts" add={{ label: 'Connect to a host', run: chooseHost }}>
            {hosts.map((host) => (
              <HostRow key={host.name} host={host} />
            ))}
          </Section>
        )}
      </div>
    </nav>
  );
}

interface SectionProps {
  title: string;
  add?: { label: string; run(): void };
  tool?: ReactNode;
  children: ReactNode;
}

function Section({ title, add, tool, children }: SectionProps): ReactNode {
  return (
    <section>
      <header>
        <h2>{title}</h2>
        {tool}
        {add && (
          <button type="button" className="icon-button" aria-label={add.label} title={add.label} onClick={add.run}>
            <Plus />
          </button>
        )}
      </header>
      <ul aria-label={title}>{children}</ul>
    </section>
  );
}
