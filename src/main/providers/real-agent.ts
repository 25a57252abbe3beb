/** Makes the provider of an agent that users install, from what is particular to that agent. */
import { CommandLine, type Syntax } from './command-line.ts';
import { shows } from './dialog.ts';
import type { Launch, Provider } from './provider.ts';

type Particulars = Omit<Provider, 'id' | 'isAgent' | 'command' | 'shows'> & Partial<Pick<Provider, 'shows'>>;

export function realAgent(syntax: Syntax, particulars: Particulars): Provider {
  return {
    id: syntax.program,
    isAgent: true,
    command: () => [syntax.program],
    isInteractive: (command) => new CommandLine(command, syntax).isInteractive,
    resume: (command, conversation) => new CommandLine(command, syntax).forRestart(conversation),
    shows,
    dialogsTakeTyping: true,
    ...particulars,
    // The agent starts even when our hooks cannot be set up, and its pane says why they are silent.
    launch(context): Launch {
      try {
        return particulars.launch(context);
      } catch (error) {
        const detail = `Hooks could not be set up: ${error instanceof Error ? error.message : error}`;
        return { command: context.command, env: {}, silenced: { state: 'error', detail } };
      }
    },
  };
}
