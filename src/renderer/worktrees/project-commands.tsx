import type { ReactNode } from 'react';
import { CommandName, type ProjectCommands } from '../../shared/worktrees.ts';
import { LiteralLines } from '../controls/literal.tsx';

const LABELS = { setup: 'Set-up', check: 'Check', teardown: 'Teardown' };

/** All of them, since one approval covers the whole file. */
export function CommandsToApprove({ commands }: { commands: ProjectCommands }): ReactNode {
  return (
    <dl className="project-commands" title={commands.file} tabIndex={0}>
      {CommandName.options.map(
        (name) =>
          commands[name] && (
            <div key={name}>
              <dt>{LABELS[name]}</dt>
              <dd>
                <LiteralLines text={commands[name]} />
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** The digest that a button approves, while the commands that it stands for are shown beside it. */
export function approvalOf(commands: ProjectCommands | null): string | undefined {
  return commands?.needs_approval ? commands.digest : undefined;
}
