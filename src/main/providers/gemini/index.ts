import { shows } from '../dialog.ts';
import { orWithoutHooks } from '../hook-setup.ts';
import type { Provider } from '../provider.ts';
import { asDrawn } from './composer.ts';
import { headless } from './headless.ts';
import { hookReader } from './hooks.ts';
import { KEYS, remappedKeys } from './keys.ts';
import { isInteractive, launch, resume } from './launch.ts';
import { paste } from './paste.ts';
import { read } from './screen.ts';

export const gemini: Provider = {
  id: 'gemini',
  label: 'Gemini CLI',
  isAgent: true,
  tested: { from: '0.72.0', to: '0.72.0' },
  envMarkers: ['GEMINI_CLI'],
  command: () => ['gemini'],
  launch: orWithoutHooks(launch),
  isInteractive,
  resume,
  headless,
  read,
  asDrawn,
  hookReader,
  announcesStart: true,
  shows,
  keys: KEYS,
  remappedKeys,
  paste,
};
