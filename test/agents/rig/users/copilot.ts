/** Copilot CLI as people set it up. It has a vim mode but no key map, and runs an event's hooks one after another. */
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { type Place, put, type SetUp } from '../homes.ts';

export const hooksFile = (event: string, bash: string) =>
  JSON.stringify({ version: 1, hooks: { [event]: [{ type: 'command', bash }] } });

export function withHook(setUp: SetUp, { home }: Place, event: string, command: string): SetUp {
  put(join(home, `.copilot/hooks/${randomUUID()}.json`), hooksFile(event, command));
  return setUp;
}

export function withPreToolHook(setUp: SetUp, place: Place, command: string): SetUp {
  return withHook(setUp, place, 'preToolUse', command);
}

export function heavyUser(setUp: SetUp, place: Place): SetUp {
  const block = (reason: string) => `echo '${JSON.stringify({ decision: 'block', reason })}'`;
  withPreToolHook(setUp, place, 'sleep 1');
  withHook(setUp, place, 'agentStop', `grep -q '"stop_hook_active":true' || ${block('Check your work.')}`);
  withHook(setUp, place, 'userPromptSubmitted', `if grep -q FORBIDDEN; then ${block('Not on my watch')}; fi`);
  const statusLine = { command: 'echo "my own status"' };
  put(join(place.home, '.copilot/settings.json'), JSON.stringify({ editorMode: 'vim', theme: 'dim', statusLine }));
  return setUp;
}
