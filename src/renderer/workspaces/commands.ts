/** What the commands for workspaces, tabs and splits do. */
import {
  ArrowDown,
  ArrowLeft,
  ArrowRight,
  ArrowUp,
  ChevronDown,
  ChevronLeft,
  ChevronRight,
  ChevronUp,
  Columns2,
  Folder,
  FolderPen,
  FolderPlus,
  FolderX,
  type LucideIcon,
  Maximize2,
  PanelLeft,
  Pencil,
  Rows2,
  SquarePlus,
} from 'lucide-react';
import type { Workspace } from '../../shared/layout.ts';
import { type Action, type Actions, onPane } from '../app/actions.ts';
import { focusToward, stepTab, toggleZoom } from '../layout/moves.ts';
import { closeWorkspace, newWorkspace, openShell, stepWorkspace } from './actions.ts';
import { beginRenaming } from './renaming.tsx';
import { currentWorkspace, openWorkspace, toggleSidebar, useWorkspaces } from './store.ts';

function onWorkspace(icon: LucideIcon, run: (workspace: Workspace) => void, find = currentWorkspace): Action {
  return {
    icon,
    action: () => {
      const workspace = find();
      return workspace && (() => run(workspace));
    },
  };
}

function goTo(number: number): Action {
  return onWorkspace(
    Folder,
    ({ id }) => openWorkspace(id),
    () => useWorkspaces.getState().workspaces[number - 1],
  );
}

export const WORKSPACE_ACTIONS = {
  new_workspace: { icon: FolderPlus, action: () => newWorkspace },
  rename_workspace: onWorkspace(FolderPen, ({ id }) => {
    useWorkspaces.setState({ sidebar: true });
    beginRenaming(id);
  }),
  close_workspace: onWorkspace(FolderX, closeWorkspace),
  next_workspace: onWorkspace(ChevronDown, () => stepWorkspace(1)),
  previous_workspace: onWorkspace(ChevronUp, () => stepWorkspace(-1)),
  workspace_1: goTo(1),
  workspace_2: goTo(2),
  workspace_3: goTo(3),
  workspace_4: goTo(4),
  workspace_5: goTo(5),
  workspace_6: goTo(6),
  workspace_7: goTo(7),
  workspace_8: goTo(8),
  workspace_9: goTo(9),
  sidebar: onWorkspace(PanelLeft, toggleSidebar),

  new_tab: {
    icon: SquarePlus,
    action:
      ({ active }) =>
      () =>
        openShell(active, 'within'),
  },
  next_tab: onPane(ChevronRight, () => stepTab(1)),
  previous_tab: onPane(ChevronLeft, () => stepTab(-1)),
  split_right: onPane(Columns2, (active) => openShell(active, 'right')),
  split_down: onPane(Rows2, (active) => openShell(active, 'below')),
  focus_left: onPane(ArrowLeft, () => focusToward('left')),
  focus_right: onPane(ArrowRight, () => focusToward('right')),
  focus_up: onPane(ArrowUp, () => focusToward('up')),
  focus_down: onPane(ArrowDown, () => focusToward('down')),
  zoom: onPane(Maximize2, ({ id }) => toggleZoom(id)),
  rename: onPane(Pencil, ({ id }) => beginRenaming(id)),
} satisfies Actions;
