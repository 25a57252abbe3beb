import { shows } from '../dialog.ts';
import { orWithoutHooks } from '../hook-setup.ts';
import type { Provider } from '../provider.ts';
import { COLLAPSED_PASTE } from '../reading.ts';
import { headless } from './headless.ts';
import { hookReader } from './hooks.ts';
import { isInteractive, launch, resume } from './launch.ts';
import { MARKERS, read } from './screen.ts';
import { findReply } from './wire.ts';

export const kimi: Provider = {
  id: 'kimi',
  label: 'Kimi Code',
  isAgent: true,
  tested: { from: '2.1.0', to: '2.1.0' },
  command: () => ['kimi'],
  launch: orWithoutHooks(launch),
  isInteractive,
  resume,
  headless,
  read,
  asDrawn: (text) => text.replace(MARKERS, COLLAPSED_PASTE),
  hookReader,
  findReply,
  shows,
  keys: { submit: '\r', interrupt: '\x1b', newline: '\n' },
};
