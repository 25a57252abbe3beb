/** An agent that the user declares in a file. It has no hooks, so all that is known of it comes from its screen. */

import { isDeepStrictEqual } from 'node:util';
import type { FileMistake } from '../../../shared/declared.ts';
import { prefaceShellCommand } from '../preface.ts';
import type { Keys, Provider } from '../provider.ts';
import { type Reading, UNRECOGNISED } from '../reading.ts';
import type { Declaration } from './declaration.ts';
import { matchesIn, read } from './screen.ts';

/** A flag by itself. Any other word after the command may be a first prompt. */
const SWITCH = /^--?[\w-]+$/;
const TAB = '    ';

/** An agent's file as it was last read. `declaration` is its last good one, and is unset if it never had any. */
export interface AgentFile {
  readonly id: string;
  readonly path: string;
  readonly declaration: Declaration | undefined;
  readonly mistakes: readonly FileMistake[];
}

/** `current` is asked at each use, so a running agent follows its file as that is edited. */
export function declaredAgent(current: () => AgentFile): Provider {
  const { id, path } = current();
  const declared = (): Partial<Declaration> => current().declaration ?? {};
  const command = (): string[] => [...(declared().command ?? [id])];
  const label = (): string => declared().label ?? id;
  const lacks = (): string =>
    `Interlock knows ${label()} only by its screen. Prompts wait until it is idle and still, and you answer its dialogs ` +
    'in the terminal. It cannot be put on hold, and reports no replies or usage.';
  return {
    id,
    get label(): string {
      return label();
    },
    isAgent: true,
    get declared(): Provider['declared'] {
      const { declaration, mistakes } = current();
      const panesMayStart = declaration?.panes_may_start ?? false;
      return {
        path,
        mistakes,
        panesMayStart,
        lacks: lacks(),
        env: declaration?.env ?? {},
        matches: (frame) => (declaration ? matchesIn(declaration.screen, frame) : []),
      };
    },
    command,
    launch: (context) => ({ command: context.command, env: {}, silenced: { state: 'screen_only', detail: lacks() } }),
    isInteractive: () => true,
    resume: (given, conversation) => forRestart(given, command(), declared().resume ?? [], conversation !== null),
    read(frame): Reading {
      const { screen } = declared();
      return screen ? read(id, screen, frame) : UNRECOGNISED;
    },
    hookReader: () => () => [],
    shows: () => false,
    preface: prefaceShellCommand,
    get keys(): Keys {
      const { submit = '\r', interrupt = '\x1b', newline = submit, clear_line } = declared().keys ?? {};
      return { submit, interrupt, newline, clearLine: clear_line };
    },
    get asKeys(): Provider['asKeys'] {
      const { takes_pastes = true, keys } = declared();
      return takes_pastes
        ? undefined
        : (text): string => text.replaceAll('\t', TAB).replaceAll('\n', keys?.newline ?? '');
    },
  };
}

/** Null for a command that may hold a first prompt, which is never sent twice. */
function forRestart(given: readonly string[], usual: string[], resume: string[], hadTurn: boolean): string[] | null {
  const added = isDeepStrictEqual(given.slice(0, usual.length), usual) ? given.slice(usual.length) : given.slice(1);
  const flags = added.filter((word) => !resume.includes(word));
  if (!flags.every((word) => SWITCH.test(word))) return null;
  return [...given.slice(0, given.length - added.length), ...flags, ...(hadTurn ? resume : [])];
}
