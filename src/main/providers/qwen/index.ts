import { realAgent } from '../real-agent.ts';
import { asDrawn } from './composer.ts';
import { keySteps, shows } from './forms.ts';
import { hookReader } from './hooks.ts';
import { KEYS, paste, remappedKeys } from './keys.ts';
import { headless, isInteractive, launch, SYNTAX, startOptions } from './launch.ts';
import { read } from './screen.ts';

export const qwen = realAgent(SYNTAX, {
  label: 'Qwen Code',
  // By default a model of its own decides what may run.
  runsToolsUnasked: true,
  tested: { from: '0.24.4', to: '0.24.4' },
  envMarkers: ['QWEN_CODE', 'QWEN_CODE_SESSION_ID', 'QWEN_CODE_PROJECT_DIR', 'QWEN_CODE_AGENT_ID'],
  launch,
  isInteractive,
  startOptions,
  headless,
  read,
  asDrawn,
  hookReader,
  shows,
  keySteps,
  announcesStart: true,
  keys: KEYS,
  remappedKeys,
  paste,
  mentionStyle: 'escaped',
  rewritesMentions: true,
});
