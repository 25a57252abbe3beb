import type { ReactNode } from 'react';
import icon from '../../../resources/icon.svg';
import { needsUser } from '../pane/status.ts';
import { useAgents } from './agents.ts';
import { actionOf, COMMANDS, type Command } from './commands.ts';
import { shortcutLabel } from './shortcuts.ts';

export function Toolbar(): ReactNode {
  const running = useAgents(({ agents }) => agents.length);
  const waiting = useAgents(({ agents }) => agents.filter(needsUser).length);
  return (
    <header className="toolbar">
      <span className="brand">
        <img src={icon} alt="" />
        Interlock
      </span>
      {waiting > 0 && (
        <Tool command={COMMANDS.review} className="tool attention">
          {waiting} {waiting === 1 ? 'needs' : 'need'} you
        </Tool>
      )}
      <span className="spacer" />
      <Tool command={COMMANDS.start} />
      {running > 0 && <Tool command={COMMANDS.prompt} />}
      <Tool command={COMMANDS.palette}>
        {COMMANDS.palette.title} <kbd>{shortcutLabel('palette')}</kbd>
      </Tool>
    </header>
  );
}

interface ToolProps {
  command: Command;
  className?: string;
  children?: ReactNode;
}

function Tool({ command, className = 'tool', children = command.title }: ToolProps): ReactNode {
  return (
    <button
      type="button"
      className={className}
      title={`${command.title} (${shortcutLabel(command.id)})`}
      // The keyboard stays in its terminal, and so returns there when the palette closes.
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => actionOf(command)?.()}
    >
      <command.icon />
      {children}
    </button>
  );
}
