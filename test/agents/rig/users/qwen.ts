/** Qwen Code as people set it up for themselves. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Place, put, type SetUp } from '../homes.ts';
import { hook, REFUSES, SENDS_BACK_ONCE } from './gemini.ts';

/** Adds to the user's settings, group by group. */
export function addSettings({ home }: Pick<Place, 'home'>, added: Record<string, object>) {
  const file = join(home, '.qwen/settings.json');
  const settings = JSON.parse(readFileSync(file, 'utf8'));
  for (const [group, values] of Object.entries(added)) settings[group] = { ...settings[group], ...values };
  put(file, JSON.stringify(settings));
}

/** Qwen's pre-tool hook comes after approval, so the hook that puts a dialog off is the one for its request. */
export function withPreToolHook(setUp: SetUp, place: Place, command: string): SetUp {
  addSettings(place, { hooks: { PermissionRequest: hook(command) } });
  return setUp;
}

export function heavyUser(setUp: SetUp, place: Place): SetUp {
  addSettings(place, {
    general: { vimMode: true },
    ui: { useTerminalBuffer: false },
    hooks: { UserPromptSubmit: hook(REFUSES), Stop: hook(SENDS_BACK_ONCE), PreToolUse: hook('sleep 1') },
  });
  return withPreToolHook(setUp, place, 'sleep 1');
}
