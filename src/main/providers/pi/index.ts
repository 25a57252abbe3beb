import { prefaceShellCommand } from '../preface.ts';
import { COLLAPSED_PASTE } from '../reading.ts';
import { realAgent } from '../real-agent.ts';
import { shows } from './dialog.ts';
import { headless } from './headless.ts';
import { hookEvents } from './hooks.ts';
import { KEYS, remappedKeys } from './keys.ts';
import { launch, SYNTAX } from './launch.ts';
import { MARKERS, read } from './screen.ts';

export const pi = realAgent(SYNTAX, {
  label: 'pi',
  runsToolsUnasked: true,
  tested: { from: '1.0.3', to: '1.11.0' },
  envMarkers: ['PI_CODING_AGENT', 'PI_SESSION_ID', 'PI_SESSION_FILE'],
  launch,
  startOptions: {
    syntax: SYNTAX,
    modelFlags: ['--model'],
    models: [],
    modelHint: 'provider/model',
    permissionFlags: [],
    modes: {},
  },
  headless,
  read,
  asDrawn: (text) => text.replace(MARKERS, COLLAPSED_PASTE),
  hookReader: () => hookEvents,
  announcesStart: true,
  shows,
  keys: KEYS,
  remappedKeys,
  preface: prefaceShellCommand,
});
