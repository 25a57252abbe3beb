/** Claude Code as people set it up for themselves. Each function fits `startSession`, and they can be combined. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Place, put, type SetUp } from '../homes.ts';

const settingsFile = ({ home }: Place) => join(home, '.claude/settings.json');
const settingsOf = (place: Place) =>
  existsSync(settingsFile(place)) ? JSON.parse(readFileSync(settingsFile(place), 'utf8')) : {};

export function withSettings(setUp: SetUp, place: Place, settings: object): SetUp {
  put(settingsFile(place), JSON.stringify({ ...settingsOf(place), ...settings }));
  return setUp;
}

export function withHook(setUp: SetUp, place: Place, event: string, command: string): SetUp {
  const { hooks = {} } = settingsOf(place);
  const groups = [...(hooks[event] ?? []), { hooks: [{ type: 'command', command }] }];
  return withSettings(setUp, place, { hooks: { ...hooks, [event]: groups } });
}

/** Claude runs an event's hooks side by side, so a slow one ends after ours. */
export function withPreToolHook(setUp: SetUp, place: Place, command: string): SetUp {
  return withHook(setUp, place, 'PreToolUse', command);
}

export const BLOCK_STOP_ONCE = `grep -q '"stop_hook_active":true' || echo '{"decision":"block","reason":"Check your work."}'`;
export const REFUSE_FORBIDDEN = `if grep -q FORBIDDEN; then echo '{"decision":"block","reason":"Not on my watch"}'; fi`;

export function withChatKeys(setUp: SetUp, { home }: Place, bindings: Record<string, string | null>): SetUp {
  put(join(home, '.claude/keybindings.json'), JSON.stringify({ bindings: [{ context: 'Chat', bindings }] }));
  return setUp;
}

/** Its tools are `mcp__slow__wait` and `mcp__slow__ask`. */
export function withSlowServer({ command, env }: SetUp): SetUp {
  const slow = { command: 'node', args: [join(import.meta.dirname, 'slow-server.mjs')] };
  return { command: [...command, '--mcp-config', JSON.stringify({ mcpServers: { slow } })], env };
}

export function heavyUser(setUp: SetUp, place: Place): SetUp {
  withPreToolHook(setUp, place, 'sleep 1');
  withHook(setUp, place, 'Stop', BLOCK_STOP_ONCE);
  withHook(setUp, place, 'UserPromptSubmit', REFUSE_FORBIDDEN);
  withChatKeys(setUp, place, { enter: 'chat:newline', 'alt+enter': 'chat:submit' });
  return withSettings(setUp, place, {
    editorMode: 'vim',
    sandbox: { enabled: true, failIfUnavailable: true, autoAllowBashIfSandboxed: false },
    allowedHttpHookUrls: ['https://hooks.example.com/*'],
    statusLine: { type: 'command', command: 'echo My own status line' },
    prefersReducedMotion: true,
    theme: 'light-ansi',
  });
}
