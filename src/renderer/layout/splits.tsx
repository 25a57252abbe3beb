/** Every workspace's panes, in splits and tabs that the user can drag. */

import {
  type DockviewApi,
  DockviewReact,
  type DockviewTheme,
  type IDockviewHeaderActionsProps,
  type IDockviewPanelHeaderProps,
  type IDockviewPanelProps,
} from 'dockview-react';
import {
  createContext,
  type KeyboardEvent,
  type ReactNode,
  use,
  useCallback,
  useEffect,
  useRef,
  useSyncExternalStore,
} from 'react';
import { useShallow } from 'zustand/react/shallow';
import { shortTitleOf } from '../../shared/titles.ts';
import { useAgent } from '../app/agents.ts';
import { Contained } from '../controls/contained.tsx';
import { Outage } from '../hosts/outage.tsx';
import { PaneDetails, PaneTitle } from '../pane/header.tsx';
import { Pane } from '../pane/pane.tsx';
import { useWorkspaces } from '../workspaces/store.ts';
import { driveDock } from './drive.ts';

const THEME: DockviewTheme = { name: 'interlock', className: 'splits' };
const COMPONENTS = { pane: Panel };

const WorkspaceShown = createContext(false);

/** A hidden workspace keeps its dock at full size, so that a new pane can be placed in it. */
export function Splits(): ReactNode {
  const ids = useWorkspaces(useShallow(({ workspaces }) => workspaces.map(({ id }) => id).sort()));
  return ids.map((id) => <Dock key={id} workspace={id} />);
}

function Dock({ workspace }: { workspace: string }): ReactNode {
  const shown = useWorkspaces(({ current }) => current === workspace);
  // The library's own effect sets this, just before ours. As state it would cost a frame that shows an empty dock.
  const api = useRef<DockviewApi>(undefined);
  useEffect(() => api.current && driveDock(workspace, api.current), [workspace]);
  return (
    <div className="dock" inert={!shown} onKeyDownCapture={keepTab}>
      <WorkspaceShown value={shown}>
        <DockviewReact
          theme={THEME}
          components={COMPONENTS}
          defaultTabComponent={Tab}
          rightHeaderActionsComponent={Details}
          disableFloatingGroups
          // It would read out a new pane's id.
          announcements={false}
          onReady={(event) => {
            api.current = event.api;
          }}
        />
      </WorkspaceShown>
    </div>
  );
}

/** On these keys the library would drop a focused tab, and leave its program running unseen. */
function keepTab(event: KeyboardEvent): void {
  const onTab = (event.target as Element).matches('.dv-tab');
  if (onTab && ['Delete', 'Backspace'].includes(event.key)) event.stopPropagation();
}

function useDockValue<Value>(event: (listener: () => void) => { dispose(): void }, read: () => Value): Value {
  const watch = useCallback(
    (changed: () => void) => {
      const listener = event(changed);
      return () => listener.dispose();
    },
    [event],
  );
  return useSyncExternalStore(watch, read);
}

/** A hidden pane is not drawn at all. A restart brings a new process, and so a new pane. */
function Panel({ api }: IDockviewPanelProps): ReactNode {
  const agent = useAgent(api.id);
  const shown = use(WorkspaceShown);
  const visible = useDockValue(api.onDidVisibilityChange, () => api.isVisible);
  if (!shown || !visible) return null;
  return agent ? (
    <Contained key={agent.pid}>
      <Pane agent={agent} />
    </Contained>
  ) : (
    <Outage pane={api.id} isBlank />
  );
}

function Tab({ api }: IDockviewPanelHeaderProps): ReactNode {
  const agent = useAgent(api.id);
  const content = useRef<HTMLDivElement>(null);
  // The library labels a tab and its panel with their title. A tab's own text also gives the state.
  useEffect(() => {
    if (agent && api.title !== shortTitleOf(agent)) api.setTitle(shortTitleOf(agent));
    content.current?.closest('.dv-tab')?.removeAttribute('aria-label');
  }, [agent, api]);
  if (agent) return <PaneTitle agent={agent} ref={content} />;
  // Its host has not been reached, so only the saved layout knows its name.
  return (
    <div className="pane-title">
      <strong>{api.title}</strong>
    </div>
  );
}

function Details({ activePanel, api, containerApi }: IDockviewHeaderActionsProps): ReactNode {
  const agent = useAgent(activePanel?.id);
  const zoomed = useDockValue(containerApi.onDidMaximizedGroupChange, () => api.isMaximized());
  const alone = useDockValue(containerApi.onDidLayoutChange, () => containerApi.groups.length === 1);
  return agent && <PaneDetails agent={agent} zoomed={alone ? undefined : zoomed} />;
}
