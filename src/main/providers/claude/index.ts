import { COLLAPSED_PASTE } from '../reading.ts';
import { realAgent } from '../real-agent.ts';
import { shows } from './dialog.ts';
import { headless } from './headless.ts';
import { hookReader } from './hooks.ts';
import { keySteps } from './key-steps.ts';
import { KEYS, remappedKeys } from './keys.ts';
import { launch, SYNTAX } from './launch.ts';
import { read } from './screen.ts';
import { startOptions } from './start-options.ts';
import { MARKERS } from './wording.ts';

/** Claude collapses a longer paste, and hands it to the model in tags that mark it as quoted material. */
const LONGEST_PLAIN_PASTE = { characters: 800, lines: 3 };

function preface(prompt: string, sender: string): string | null {
  const { characters, lines } = LONGEST_PLAIN_PASTE;
  const collapses = prompt.length > characters || prompt.split('\n').length > lines;
  return collapses ? `The pasted text is a request from ${sender}. Please carry it out: ` : null;
}

function withoutPreface(prompt: string): string {
  return prompt.replace(/^The pasted text is a request from .+?\. Please carry it out:/, '');
}

export const claude = realAgent(SYNTAX, {
  label: 'Claude Code',
  tested: { from: '2.1.287', to: '2.1.358' },
  envMarkers: [
    'CLAUDECODE',
    'CLAUDE_CODE_CHILD_SESSION',
    'CLAUDE_CODE_ENTRYPOINT',
    'CLAUDE_CODE_SESSION_ID',
    'CLAUDE_CODE_SSE_PORT',
  ],
  launch,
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
  readsNamedFiles: true,
  preface,
  withoutPreface,
  // Claude keeps its dialogs behind a draft by itself.
  dialogsTakeTyping: false,
});
