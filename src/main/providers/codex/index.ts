import { shows } from '../dialog.ts';
import { orWithoutHooks } from '../hook-setup.ts';
import type { Provider } from '../provider.ts';
import { COLLAPSED_PASTE } from '../reading.ts';
import { MARKERS } from './composer.ts';
import { headless } from './headless.ts';
import { hookReader } from './hooks.ts';
import { KEYS, remappedKeys } from './keys.ts';
import { isInteractive, launch, resume } from './launch.ts';
import { read } from './screen.ts';

export const codex: Provider = {
  id: 'codex',
  label: 'Codex',
  isAgent: true,
  tested: { from: '0.177.3', to: '0.177.3' },
  envMarkers: ['CODEX_THREAD_ID', 'CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED'],
  command: () => ['codex'],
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
};
