import { COLLAPSED_PASTE } from '../reading.ts';
import { realAgent } from '../real-agent.ts';
import { keySteps } from './answers.ts';
import { MARKERS } from './composer.ts';
import { headless } from './headless.ts';
import { hookReader } from './hooks.ts';
import { KEYS, paste, remappedKeys } from './keys.ts';
import { isInteractive, launch, SYNTAX, startOptions } from './launch.ts';
import { findReply } from './log.ts';
import { read } from './screen.ts';

export const copilot = realAgent(SYNTAX, {
  label: 'Copilot CLI',
  tested: { from: '1.0.92', to: '1.0.102' },
  envMarkers: ['COPILOT_CLI'],
  isInteractive,
  launch,
  startOptions,
  headless,
  read,
  countsClusters: true,
  asDrawn: (text) => text.replace(MARKERS, COLLAPSED_PASTE),
  hookReader,
  findReply,
  dropsQueueWhenCancelled: true,
  keySteps,
  keys: KEYS,
  remappedKeys,
  paste,
  pictures: 'pasted',
});
