/** The bundled practice agent (src/practice): scripted, so that all of Interlock can be tried with no model. */
import { join } from 'node:path';
import { CommandLine, type Syntax } from '../command-line.ts';
import type { Provider } from '../provider.ts';
import { keySteps } from './answers.ts';
import { hookEvents } from './hooks.ts';
import { read, shows } from './screen.ts';

const SYNTAX: Syntax = { program: 'practice.js', resumeWith: '--resume', switches: [], once: ['--resume'] };

export const practice: Provider = {
  id: 'practice',
  label: 'Practice agent',
  isAgent: true,
  command: ({ appRoot }) => [process.execPath, join(appRoot, 'out', 'main', 'practice.js')],
  launch: ({ command, hookUrl }) => ({ command, env: { ELECTRON_RUN_AS_NODE: '1', PRACTICE_HOOK_URL: hookUrl } }),
  resume: (command, conversation) => new CommandLine(command, SYNTAX).forRestart(conversation),
  read,
  hookReader: () => hookEvents,
  shows,
  keySteps,
  keys: { submit: '\r', interrupt: '\x1b', newline: '\n' },
};
