import { showsAnyPage } from '../form-pages.ts';
import { realAgent } from '../real-agent.ts';
import { asDrawn } from './composer.ts';
import { headless } from './headless.ts';
import { hookReader } from './hooks.ts';
import { KEYS, remappedKeys } from './keys.ts';
import { launch, SYNTAX } from './launch.ts';
import { paste } from './paste.ts';
import { read } from './screen.ts';
import { startOptions } from './start-options.ts';
import { keySteps } from './steps.ts';

export const gemini = realAgent(SYNTAX, {
  label: 'Gemini CLI',
  tested: { from: '0.61.0', to: '0.72.0' },
  envMarkers: ['GEMINI_CLI'],
  launch,
  startOptions,
  headless,
  read,
  asDrawn,
  hookReader,
  shows: showsAnyPage,
  keySteps,
  announcesStart: true,
  forgetsFailedPrompt: true,
  keys: KEYS,
  remappedKeys,
  paste,
  pictures: 'mentioned',
  mentionStyle: 'escaped',
  rewritesMentions: true,
});
