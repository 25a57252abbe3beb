import type { ReactNode } from 'react';
import { needsUser } from '../../shared/attention.ts';
import { withUnseenTurns } from '../../shared/overview.ts';
import { MenuButton } from '../settings/menu-button.tsx';
import { Place } from '../workspaces/place.tsx';
import { currentWorkspace, useWorkspaces } from '../workspaces/store.ts';
import { useAgents } from './agents.ts';
import { COMMANDS, type Command, runCommand } from './commands.ts';
import { useShortcut } from './shortcuts.ts';

export function Toolbar(): ReactNode {
  const workspace = useWorkspaces(currentWorkspace);
  const waiting = useAgents(({ agents }) => agents.filter(needsUser).length);
  const unseen = useAgents(({ agents }) => withUnseenTurns(agents).length);
  const paletteKey = useShortcut('palette');
  return (
    <header className="toolbar">
      {workspace && (
        <>
          <Tool command={COMMANDS.sidebar} className="icon-button">
            <span className="unseen">{COMMANDS.sidebar.title}</span>
          </Tool>
          <h1>{workspace.name}</h1>
          <Place folder={workspace.folder} />
        </>
      )}
      <span className="spacer" />
      {waiting > 0 && (
        <Tool command={COMMANDS.review} className="tool attention">
          {waiting} {waiting === 1 ? 'needs' : 'need'} you
        </Tool>
      )}
      {workspace && (
        <Tool command={COMMANDS.inbox}>Inbox {unseen > 0 && <span className="new-count">{unseen} new</span>}</Tool>
      )}
      {workspace && <Tool command={COMMANDS.overview}>Overview</Tool>}
      <Tool command={COMMANDS.start} />
      {workspace && <Tool command={COMMANDS.prompt} />}
      <Tool command={COMMANDS.palette}>
        {COMMANDS.palette.title} <kbd>{paletteKey}</kbd>
      </Tool>
      <MenuButton />
    </header>
  );
}

interface ToolProps {
  command: Command;
  className?: string;
  children?: ReactNode;
}

function Tool({ command, className = 'tool', children = command.title }: ToolProps): ReactNode {
  const key = useShortcut(command.id);
  return (
    <button
      type="button"
      className={className}
      title={key ? `${command.title} (${key})` : command.title}
      // The keyboard stays in its terminal, and so returns there when the palette closes.
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => runCommand(command.id)}
    >
      <command.icon />
      {children}
    </button>
  );
}
