/** All that the palette's search can find. A new kind of thing is one more hook in `useItems`. */

import { AppWindow, Folder } from 'lucide-react';
import { useAgents } from '../app/agents.ts';
import { actionOf, COMMANDS, runCommand } from '../app/commands.ts';
import { shortcutLabel } from '../app/shortcuts.ts';
import { useHostItems } from '../hosts/items.tsx';
import { reveal } from '../layout/dock.ts';
import { StatusMark } from '../pane/status-mark.tsx';
import { useRecipeItems } from '../recipes/items.tsx';
import { usePortItems } from '../workspaces/port-items.ts';
import { openWorkspace, useWorkspaces, workspaceOf } from '../workspaces/store.ts';
import type { Item } from './search.ts';

export function useItems(): Item[] {
  return [
    ...commandItems(),
    ...useWorkspaceItems(),
    ...usePaneItems(),
    ...usePortItems(),
    ...useHostItems(),
    ...useRecipeItems(),
  ];
}

/** Workspaces are listed by name, with the keys of their numbered commands. */
function commandItems(): Item[] {
  return Object.values(COMMANDS)
    .filter((command) => command.id !== 'palette' && !command.id.startsWith('workspace_') && actionOf(command))
    .map(({ id, title, icon }) => ({
      id,
      group: 'Commands',
      title,
      icon,
      shortcut: shortcutLabel(id),
      run: () => runCommand(id),
    }));
}

function useWorkspaceItems(): Item[] {
  return useWorkspaces(({ workspaces }) => workspaces).map(({ id, name, folder }, index) => {
    const numbered = Object.values(COMMANDS).find((command) => command.id === `workspace_${index + 1}`);
    return {
      id,
      group: 'Workspaces',
      title: `Go to workspace ${name}`,
      detail: folder,
      icon: Folder,
      shortcut: numbered && shortcutLabel(numbered.id),
      run: () => openWorkspace(id),
    };
  });
}

function usePaneItems(): Item[] {
  return useAgents(({ agents }) => agents).map((agent) => ({
    id: agent.id,
    group: 'Panes',
    title: `Go to ${agent.title}`,
    detail: [agent.label, workspaceOf(agent.id)?.name].filter(Boolean).join(' · '),
    icon: AppWindow,
    mark: <StatusMark agent={agent} />,
    run: () => reveal(agent.id),
  }));
}
