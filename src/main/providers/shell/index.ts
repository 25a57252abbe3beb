/** A plain shell, or any program that no other provider knows: no hooks, and never read as ready. */
import type { Provider } from '../provider.ts';
import { UNRECOGNISED } from '../reading.ts';
import { withStartUp } from './start-up.ts';

export const shell: Provider = {
  id: 'shell',
  label: 'Shell',
  isAgent: false,
  command: ({ env }) => [env.SHELL || '/bin/sh', '-l'],
  launch: ({ command }) => ({ command, env: {} }),
  resume: (command) => (withStartUp(command, {}, '') ? command : null),
  read: () => ({ ...UNRECOGNISED, rule: 'shell' }),
  hookReader: () => () => [],
  shows: () => false,
  keys: { submit: '\r', interrupt: '\x03', newline: '\r' },
};
