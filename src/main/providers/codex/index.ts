import { showsAnyPage } from '../form-pages.ts';
import { COLLAPSED_PASTE } from '../reading.ts';
import { realAgent } from '../real-agent.ts';
import { MARKERS } from './composer.ts';
import { headless } from './headless.ts';
import { hookReader } from './hooks.ts';
import { KEYS, remappedKeys } from './keys.ts';
import { isInteractive, launch, resume, SYNTAX } from './launch.ts';
import { read } from './screen.ts';
import { startOptions } from './start-options.ts';
import { keySteps } from './steps.ts';

export const codex = realAgent(SYNTAX, {
  label: 'Codex',
  tested: { from: '0.160.0', to: '0.177.4' },
  envMarkers: ['CODEX_THREAD_ID', 'CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED'],
  isInteractive,
  resume,
  launch,
  sharedServer: { command: /^codex app-server .*--managed-daemon/, avoidedBy: '--no-daemon' },
  startOptions,
  headless,
  read,
  asDrawn: (text) => text.replace(MARKERS, COLLAPSED_PASTE),
  hookReader,
  shows: showsAnyPage,
  keySteps,
  keys: KEYS,
  remappedKeys,
  pictures: 'pasted',
});
