/** opencode as people set it up: plugins of their own, and their own keys and theme. It has no stop hook or vim mode. */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Place, put, type SetUp } from '../homes.ts';

const REFUSING_PLUGIN = `export const refuse = async () => ({
  async 'chat.message'(_, { parts }) {
    if (parts.some(({ text }) => text?.includes('FORBIDDEN'))) throw new Error('Not on my watch');
  },
});`;

function saveTuiSettings({ home }: Place, settings: object) {
  put(join(home, '.config/opencode/tui.json'), JSON.stringify(settings));
}

/** Plugins run one after another, and only those in an organisation's managed settings come after Interlock's. */
export function withPreToolHook(setUp: SetUp, { home }: Place, command: string): SetUp {
  const managed = join(home, 'managed');
  const plugin = join(managed, 'before.js');
  put(
    plugin,
    `export const before = async ({ $ }) => ({
      async 'tool.execute.before'() {
        await $\`sh -c \${${JSON.stringify(command)}}\`.quiet();
      },
    });`,
  );
  put(join(managed, 'opencode.json'), JSON.stringify({ plugin: [pathToFileURL(plugin).href] }));
  return { ...setUp, env: { ...setUp.env, OPENCODE_TEST_MANAGED_CONFIG_DIR: managed } };
}

export function heavyUser(setUp: SetUp, place: Place): SetUp {
  put(join(place.home, '.config/opencode/plugins/refuse.js'), REFUSING_PLUGIN);
  put(join(place.home, '.local/state/opencode/kv.json'), JSON.stringify({ scrollbar_visible: true }));
  saveTuiSettings(place, {
    // Its composer is transparent.
    theme: 'lucent-orng',
    keybinds: {
      input_submit: 'alt+return',
      input_newline: 'return',
      session_interrupt: '<leader>i',
      input_delete_to_line_start: 'f7',
    },
  });
  return withPreToolHook(setUp, place, 'sleep 1');
}
