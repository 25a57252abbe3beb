import { Command as Menu } from 'cmdk';
import { AppWindow } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAgents } from '../app/agents.ts';
import { actionOf, COMMANDS, type Command } from '../app/commands.ts';
import { shortcutLabel } from '../app/shortcuts.ts';
import { reveal } from '../layout/dock.ts';
import { StatusMark } from '../pane/header.tsx';
import { closePalette } from './pages.ts';

export function CommandList(): ReactNode {
  const agents = useAgents((state) => state.agents);
  const commands = Object.values<Command>(COMMANDS).filter((each) => each !== COMMANDS.palette && actionOf(each));
  const choose = (action: (() => void) | undefined): void => {
    closePalette();
    action?.();
  };

  return (
    <Menu label="Search commands and panes" loop>
      <Menu.Input data-autofocus placeholder="Search commands and panes…" />
      <Menu.List>
        <Menu.Empty>Nothing matches.</Menu.Empty>
        <Menu.Group heading="Commands">
          {commands.map((command) => (
            <Menu.Item key={command.title} value={command.title} onSelect={() => choose(actionOf(command))}>
              <command.icon />
              <span className="spacer">{command.title}</span>
              {shortcutLabel(command.id) && <kbd>{shortcutLabel(command.id)}</kbd>}
            </Menu.Item>
          ))}
        </Menu.Group>
        {agents.length > 0 && (
          <Menu.Group heading="Panes">
            {agents.map((agent) => (
              <Menu.Item key={agent.id} value={`Go to ${agent.name}`} onSelect={() => choose(() => reveal(agent.id))}>
                <AppWindow />
                <span className="spacer">Go to {agent.name}</span>
                <StatusMark agent={agent} />
              </Menu.Item>
            ))}
          </Menu.Group>
        )}
      </Menu.List>
    </Menu>
  );
}
