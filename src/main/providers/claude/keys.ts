/** The keys that send, stop and clear in Claude Code, by default and under the user's `keybindings.json`. */
import { join } from 'node:path';
import { z } from 'zod';
import { peekSettings } from '../agent-files.ts';
import { CommandLine } from '../command-line.ts';
import { firstChord, keystroke } from '../keystroke.ts';
import type { Invocation, Keys } from '../provider.ts';
import { SYNTAX } from './launch.ts';
import { configFolder, ownSettings } from './settings.ts';

export const KEYS: Keys = {
  submit: '\r',
  // A dialog that opens over a draft is parked, deaf to keys, until a moment after that draft has been sent.
  harmless: ['\r'],
  interrupt: '\x1b',
  // A bare line feed is not Ctrl+J to Claude, so no binding changes it.
  newline: '\n',
  // In vim's normal mode, Ctrl+U leaves the character under the cursor for Delete.
  clearLine: '\x15\x1b[3~',
};

/** Ctrl+C cannot be rebound, and stops a turn in any vim mode. It is second choice: between turns it clears a draft. */
const CTRL_C = '\x03';
/** `A` leaves vim's normal mode, or else is one more letter to clear. Then come Cmd+Backspace and Backspace. */
const CLEAR_WITHOUT_CTRL_U = 'A\x1b[127;9u\x7f';

const DEFAULT_BINDINGS = { enter: 'chat:submit', 'ctrl+x enter': 'chat:queueSubmit', escape: 'chat:cancel' };
/** The contexts whose bindings apply in the composer. */
const CONTEXTS = ['Global', 'Chat', 'Scroll', 'Task'];
const Keybindings = z.object({
  bindings: z.array(z.object({ context: z.string(), bindings: z.record(z.string(), z.unknown()) })),
});

export function remappedKeys(invocation: Invocation): Partial<Keys> {
  const line = new CommandLine(invocation.command, SYNTAX);
  const actions = actionsByKey(line.has('--safe-mode') ? [] : ownBindings(invocation));
  const keyFor = (action: string): string | undefined => [...actions].find(([, bound]) => bound === action)?.[0];
  const submit = keyFor('chat:submit') ?? keyFor('chat:queueSubmit') ?? KEYS.submit;
  // In vim's insert mode Esc only changes the mode. With the indicator hidden the mode is unknown, so Ctrl+C is used.
  const { statusLine } = ownSettings(line, invocation).find((source) => source.statusLine) ?? {};
  return {
    submit,
    harmless: [submit],
    interrupt: (statusLine?.hideVimModeIndicator ? undefined : keyFor('chat:cancel')) ?? CTRL_C,
    clearLine: actions.get(keystroke('ctrl+u') ?? '') ? CLEAR_WITHOUT_CTRL_U : KEYS.clearLine,
  };
}

/** The blocks of the user's file that apply in the composer. Each maps the names of keys to actions. */
function ownBindings(invocation: Invocation): object[] {
  const file = join(configFolder(invocation), 'keybindings.json');
  const blocks = peekSettings(file, (text) => Keybindings.parse(JSON.parse(text)).bindings) ?? [];
  return blocks.filter(({ context }) => CONTEXTS.includes(context)).map(({ bindings }) => bindings);
}

/** Each key's action, by the key's bytes. The defaults come first, and a later binding replaces an earlier one. */
function actionsByKey(blocks: readonly object[]): Map<string, unknown> {
  const actions = new Map<string, unknown>();
  for (const [names, action] of [DEFAULT_BINDINGS, ...blocks].flatMap((block) => Object.entries(block))) {
    const bytes = firstChord([names]);
    if (bytes !== undefined) actions.set(bytes, action);
  }
  return actions;
}
