import { orWithoutHooks } from '../hook-setup.ts';
import type { Provider } from '../provider.ts';
import { shows } from './asks.ts';
import { headless } from './headless.ts';
import { hookReader } from './hooks.ts';
import { converses, launch } from './launch.ts';
import { resume } from './resume.ts';
import { read } from './screen.ts';

/** Esc as the Kitty keyboard protocol spells it. Two plain ones that are read together make one Alt+Esc. */
const ESCAPE = '\x1b[27u';
/** Each of these, as a whole prompt, makes opencode exit. */
const EXIT_WORDS = ['exit', 'quit', ':q'];

export const opencode: Provider = {
  id: 'opencode',
  label: 'opencode',
  isAgent: true,
  tested: { from: '1.19.5', to: '1.19.5' },
  markers: ['OPENCODE', 'OPENCODE_PID'],
  command: () => ['opencode'],
  launch: orWithoutHooks(launch),
  converses,
  resume,
  headless,
  read,
  hookReader,
  shows,
  // The first Esc only offers to interrupt.
  keys: { submit: '\r', interrupt: ESCAPE + ESCAPE, newline: '\n' },
  preface: (prompt, sender) => (EXIT_WORDS.includes(prompt.trim()) ? `A message from ${sender}: ` : null),
};
