/** Codex as people set it up: hooks of their own, which they have reviewed, and their own keys and display. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { type Place, put, type SetUp } from '../homes.ts';

const TIMEOUT_SECONDS = 60;
const REFUSE = `if grep -q FORBIDDEN; then echo '{"decision":"block","reason":"Not on my watch"}'; fi`;
const SEND_BACK = `if grep -q '"stop_hook_active":false'; then echo '{"decision":"block","reason":"Check your work."}'; fi`;

const configFile = ({ home }: Place) => join(home, '.codex/config.toml');

/** Changes the user's `config.toml`, as parsed. */
export function editConfig(place: Place, edit: (config) => unknown) {
  const config = parse(readFileSync(configFile(place), 'utf8'));
  edit(config);
  put(configFile(place), `${stringify(config)}\n`);
}

/** Adds a hook, with the hash that Codex saves once the user has reviewed it. */
export function addHook(place: Place, event: string, command: string) {
  const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
  const hook = { async: false, command, timeout: TIMEOUT_SECONDS, type: 'command' };
  const hash = createHash('sha256').update(JSON.stringify({ event_name: name, hooks: [hook] }));
  editConfig(place, (config) => {
    config.hooks ??= { state: {} };
    config.hooks[event] ??= [];
    const index = config.hooks[event].push({ hooks: [hook] }) - 1;
    config.hooks.state[`${configFile(place)}:${name}:${index}:0`] = { trusted_hash: `sha256:${hash.digest('hex')}` };
  });
}

/** Codex starts an event's hooks together, and waits for them all. */
export function withPreToolHook(setUp: SetUp, place: Place, command: string): SetUp {
  addHook(place, 'PreToolUse', command);
  return setUp;
}

export function heavyUser(setUp: SetUp, place: Place): SetUp {
  addHook(place, 'UserPromptSubmit', REFUSE);
  addHook(place, 'Stop', SEND_BACK);
  editConfig(place, (config) => {
    config.sandbox_mode = 'workspace-write';
    Object.assign(config.tui, { vim_mode_default: true, animations: false, terminal_title: [], theme: 'dracula' });
    config.tui.keymap = { composer: { queue: 'ctrl-q' }, approval: { approve: 'ctrl-y' } };
  });
  return withPreToolHook(setUp, place, 'sleep 1');
}
