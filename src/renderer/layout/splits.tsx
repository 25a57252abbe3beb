/** The panes, in splits and tabs that the user can drag. */
import {
  type DockviewApi,
  DockviewReact,
  type DockviewTheme,
  type IDockviewHeaderActionsProps,
  type IDockviewPanelHeaderProps,
  type IDockviewPanelProps,
} from 'dockview-react';
import { type ReactNode, useCallback, useEffect, useState, useSyncExternalStore } from 'react';
import { useAgent } from '../app/agents.ts';
import { PaneDetails, PaneTitle } from '../pane/header.tsx';
import { Pane } from '../pane/pane.tsx';
import { driveDock } from './dock.ts';

const THEME: DockviewTheme = { name: 'interlock', className: 'splits' };
const COMPONENTS = { pane: Panel };

export function Splits(): ReactNode {
  const [api, setApi] = useState<DockviewApi>();
  useEffect(() => api && driveDock(api), [api]);
  return (
    <DockviewReact
      theme={THEME}
      components={COMPONENTS}
      defaultTabComponent={Tab}
      rightHeaderActionsComponent={Details}
      disableFloatingGroups
      onReady={(event) => setApi(event.api)}
    />
  );
}

/** A hidden pane is not drawn at all: its screen lives in the main process. */
function Panel({ api }: IDockviewPanelProps): ReactNode {
  const agent = useAgent(api.id);
  const watch = useCallback(
    (changed: () => void) => {
      const listener = api.onDidVisibilityChange(changed);
      return () => listener.dispose();
    },
    [api],
  );
  const visible = useSyncExternalStore(watch, () => api.isVisible);
  return agent && visible && <Pane agent={agent} />;
}

function Tab({ api }: IDockviewPanelHeaderProps): ReactNode {
  const agent = useAgent(api.id);
  return agent && <PaneTitle agent={agent} />;
}

function Details({ activePanel }: IDockviewHeaderActionsProps): ReactNode {
  const agent = useAgent(activePanel?.id);
  return agent && <PaneDetails agent={agent} />;
}
