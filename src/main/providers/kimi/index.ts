import { COLLAPSED_PASTE } from '../reading.ts';
import { realAgent } from '../real-agent.ts';
import { keySteps } from './answers.ts';
import { shows } from './asks.ts';
import { headless } from './headless.ts';
import { hookReader } from './hooks.ts';
import { isInteractive, launch, SYNTAX } from './launch.ts';
import { MARKERS, read } from './screen.ts';
import { startOptions } from './start-options.ts';
import { findReply } from './wire.ts';

export const kimi = realAgent(SYNTAX, {
  label: 'Kimi Code',
  tested: { from: '2.1.0', to: '2.1.0' },
  processTitle: 'kimi-code',
  isInteractive,
  launch,
  startOptions,
  headless,
  read,
  asDrawn: (text) => text.replace(MARKERS, COLLAPSED_PASTE),
  hookReader,
  findReply,
  shows,
  keySteps,
  keys: { submit: '\r', interrupt: '\x1b', newline: '\n' },
});
