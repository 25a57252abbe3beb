import { messageFrom } from '../preface.ts';
import { COLLAPSED_PASTE } from '../reading.ts';
import { realAgent } from '../real-agent.ts';
import { keySteps } from './answers.ts';
import { shows } from './asks.ts';
import { MARKERS } from './composer.ts';
import { headless } from './headless.ts';
import { hookReader } from './hooks.ts';
import { KEYS, remappedKeys } from './keys.ts';
import { launch, resume } from './launch.ts';
import { read } from './screen.ts';
import { startOptions } from './start-options.ts';
import { SYNTAX } from './syntax.ts';
import { sharedServer } from './version-2.ts';

/** Each of these, as a whole prompt, makes opencode exit. */
const EXIT_WORDS = ['exit', 'quit', ':q'];

export const opencode = realAgent(SYNTAX, {
  label: 'opencode',
  processTitle: 'opencode2',
  runsToolsUnasked: true,
  tested: { from: '1.18.33', to: '1.19.5' },
  envMarkers: ['OPENCODE', 'OPENCODE_PID'],
  resume,
  launch,
  sharedServer,
  startOptions,
  headless,
  read,
  asDrawn: (text) => text.replace(MARKERS, COLLAPSED_PASTE),
  hookReader,
  shows,
  keySteps,
  keys: KEYS,
  remappedKeys,
  pictures: 'pasted',
  preface: (prompt, sender) => (EXIT_WORDS.includes(prompt.trim()) ? messageFrom(sender) : null),
});
