/** A terminal in its pane, with its find bar and the target of the link under the pointer. */
import { type MouseEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import type { AgentView } from '../../shared/agents.ts';
import { FindBar } from './find-bar.tsx';
import { offerMenu } from './operations.ts';
import type { Edge, TerminalView } from './terminal-view.ts';
import { viewToShow } from './views.ts';

interface SurfaceProps {
  agent: AgentView;
  onView(view: TerminalView): void;
  onFreeEdge(edge: Edge): void;
}

export function TerminalSurface({ agent: { id, pid }, onView, onFreeEdge }: SurfaceProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<TerminalView>();

  useEffect(() => {
    const shown = viewToShow({ id, pid });
    shown.show(host.current as HTMLElement, onFreeEdge);
    setView(shown);
    onView(shown);
    return () => {
      shown.hide();
      // A find bar that came back with its tab would take the keyboard from the program.
      shown.overlays.setState({ find: null });
    };
  }, [id, pid, onView, onFreeEdge]);

  // A program that tracks the mouse gets the right button too, unless Shift is held.
  const onContextMenu = (event: MouseEvent): void => {
    if (view && (event.shiftKey || view.xterm.modes.mouseTrackingMode === 'none')) void offerMenu(view);
  };

  return (
    <>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the terminal inside is the control, and takes the menu key */}
      <div className="terminal-host" ref={host} onContextMenu={onContextMenu} />
      {view && <Overlays view={view} />}
    </>
  );
}

function Overlays({ view }: { view: TerminalView }): ReactNode {
  const { link, find } = useStore(view.overlays);
  return (
    <>
      {find && <FindBar view={view} opened={find} />}
      {link && (
        <div className="link-target" role="tooltip">
          <span>{link.target}</span>
          <small>{link.hint}</small>
        </div>
      )}
    </>
  );
}
