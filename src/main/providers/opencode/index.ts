import { orWithoutHooks } from '../hook-setup.ts';
import type { Provider } from '../provider.ts';
import { COLLAPSED_PASTE } from '../reading.ts';
import { shows } from './asks.ts';
import { MARKERS } from './composer.ts';
import { headless } from './headless.ts';
import { hookReader } from './hooks.ts';
import { KEYS, remappedKeys } from './keys.ts';
import { isInteractive, launch, resume } from './launch.ts';
import { read } from './screen.ts';

/** Each of these, as a whole prompt, makes opencode exit. */
const EXIT_WORDS = ['exit', 'quit', ':q'];

export const opencode: Provider = {
  id: 'opencode',
  label: 'opencode',
  isAgent: true,
  runsToolsUnasked: true,
  tested: { from: '1.19.5', to: '1.19.5' },
  envMarkers: ['OPENCODE', 'OPENCODE_PID'],
  command: () => ['opencode'],
  launch: orWithoutHooks(launch),
  isInteractive,
  resume,
  headless,
  read,
  asDrawn: (text) => text.replace(MARKERS, COLLAPSED_PASTE),
  hookReader,
  shows,
  keys: KEYS,
  remappedKeys,
  preface: (prompt, sender) => (EXIT_WORDS.includes(prompt.trim()) ? `A message from ${sender}: ` : null),
};
