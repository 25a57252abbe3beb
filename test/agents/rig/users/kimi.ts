/** Kimi Code as people set it up. It has no vim mode, key map or sandbox, and runs an event's hooks side by side. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { type Place, put, type SetUp } from '../homes.ts';

export function withHook(setUp: SetUp, { home }: Place, event: string, command: string): SetUp {
  const file = join(home, '.kimi-code/config.toml');
  put(file, `${existsSync(file) ? readFileSync(file, 'utf8') : ''}${stringify({ hooks: [{ event, command }] })}\n`);
  return setUp;
}

export function withPreToolHook(setUp: SetUp, place: Place, command: string): SetUp {
  return withHook(setUp, place, 'PreToolUse', command);
}

export function heavyUser(setUp: SetUp, place: Place): SetUp {
  withPreToolHook(setUp, place, 'sleep 1');
  // Kimi runs no stop hook again in a turn that one has sent back to work.
  withHook(setUp, place, 'Stop', 'echo "Check your work." >&2; exit 2');
  withHook(
    setUp,
    place,
    'UserPromptSubmit',
    `if grep -q '"prompt":.*FORBIDDEN'; then echo 'Not on my watch' >&2; exit 2; fi`,
  );
  const display = { theme: 'light', tui_mode: 'fullscreen', status_line: { command: 'echo "my own status"' } };
  put(join(place.home, '.kimi-code/tui.toml'), stringify(display));
  return setUp;
}

/** Kimi keeps what its makers' server says of the survey in a cache. This makes it show after the first turn. */
export function withSurvey(setUp: SetUp, { home }: Place): SetUp {
  const config = { probability: 1, min_time_before_feedback_ms: 0, min_user_turns_before_feedback: 1 };
  const name = encodeURIComponent('mainland-cn:/client_configs:survey_popup');
  const cached = JSON.stringify({ version: 1, fetchedAt: Date.now(), config });
  put(join(home, `.kimi-code/cache/client-configs/${name}.json`), cached);
  return { ...setUp, env: { ...setUp.env, KIMI_DISABLE_TELEMETRY: '' } };
}
