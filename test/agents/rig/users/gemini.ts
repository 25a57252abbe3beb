/** Gemini CLI as people set it up for themselves. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Place, put, type SetUp } from '../homes.ts';

export const REFUSAL = 'Not on my watch';
export const SENT_BACK = 'Check your work first.';

/** Exit code 2 blocks, with standard error as the reason. */
export const REFUSES = `if grep -q FORBIDDEN; then echo '${REFUSAL}' >&2; exit 2; fi`;

/** Gemini forgets `stop_hook_active` once a tool has run, so the hook knows its own words for the prompt too. */
export const SENDS_BACK_ONCE = `grep -qE '"stop_hook_active":true|"prompt":"${SENT_BACK}' || { echo '${SENT_BACK}' >&2; exit 2; }`;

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
    hooks: { BeforeAgent: hook(REFUSES), AfterAgent: hook(SENDS_BACK_ONCE) },
  });
  return withPreToolHook(setUp, place, 'sleep 1');
}
