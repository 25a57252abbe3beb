/** Gemini CLI as people set it up for themselves. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Place, put, type SetUp } from '../homes.ts';

export const REFUSAL = 'Not on my watch';
export const SENT_BACK = 'Check your work first.';

/** Exit code 2 blocks, with standard error as the reason. */
export const REFUSES = `if grep -q FORBIDDEN; then echo '${REFUSAL}' >&2; exit 2; fi`;

export const SENDS_BACK_ONCE = `grep -q '"stop_hook_active":true' || { echo '${SENT_BACK}' >&2; exit 2; }`;

/** Enter makes a new line, and no usual key submits, cancels, confirms or clears. */
const KEYBINDINGS = `[
  // Send with Ctrl+Enter.
  { "command": "-input.submit", "key": "enter" },
  { "command": "-input.newline", "keys": ["ctrl+enter", "ctrl+j"] },
  { "command": "input.submit", "key": "ctrl+enter" },
  { "command": "input.newline", "key": "enter" },
  { "command": "-basic.confirm", "key": "enter" },
  { "command": "basic.confirm", "key": "f2" },
  { "command": "-basic.cancel", "key": "escape" },
  { "command": "basic.cancel", "key": "ctrl+q" },
  { "command": "-edit.deleteLeftAll", "key": "ctrl+u" },
  { "command": "edit.deleteLeftAll", "key": "alt+u" },
]`;

/** Adds to the user's settings, group by group. */
export function addSettings({ home }: Pick<Place, 'home'>, added: Record<string, object>) {
  const file = join(home, '.gemini/settings.json');
  const settings = JSON.parse(readFileSync(file, 'utf8'));
  for (const [group, values] of Object.entries(added)) settings[group] = { ...settings[group], ...values };
  put(file, JSON.stringify(settings));
}

export function hook(command: string, rest = {}) {
  return [{ hooks: [{ type: 'command', name: 'mine', command }], ...rest }];
}

/** Hooks run side by side, so a slow one ends after ours. */
export function withPreToolHook(setUp: SetUp, place: Place, command: string): SetUp {
  addSettings(place, { hooks: { BeforeTool: hook(command) } });
  return setUp;
}

export function heavyUser(setUp: SetUp, place: Place): SetUp {
  addSettings(place, {
    general: { vimMode: true },
    ui: { useAlternateBuffer: true, loadingPhrases: 'all' },
    hooks: { BeforeAgent: hook(REFUSES), AfterAgent: hook(SENDS_BACK_ONCE) },
  });
  put(join(place.home, '.gemini/keybindings.json'), KEYBINDINGS);
  return withPreToolHook(setUp, place, 'sleep 1');
}
