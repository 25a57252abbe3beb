/** Whatever a program draws or posts, the rules and the hook readers give an answer or a plain refusal. */
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ZodError } from 'zod';
import { SCREEN_NAMES, savedScreen } from '../../../test/saved-screens.ts';
import { Screen } from '../terminal/screen.ts';
import { HOOKS as CLAUDE_HOOKS } from './claude/hooks.ts';
import { HOOKS as COPILOT_HOOKS } from './copilot/hooks.ts';
import { HOOKS as GEMINI_HOOKS } from './gemini/hooks.ts';
import { HOOKS as KIMI_HOOKS } from './kimi/hooks.ts';
import { PROVIDERS } from './registry.ts';

const RUNS = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 200) };

/** A real screen, overwritten here and there with the agents' own glyphs and with escapes that tear it. */
const scrawl = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 8 }),
  fc.constantFrom('❯ 1. Yes', '› ', '> ', '╭──╮', '╰──╯', '│', '─'.repeat(200), '…', '  2. No', '[Pasted text #'),
  fc.constantFrom(...['K', '1J', 'J', '3M', '2L', '5P', '2m', '7m', '?25l', '?25h'].map((end) => `\x1b[${end}`)),
);
const edit = fc
  .tuple(fc.nat(50), fc.oneof(fc.nat(3), fc.nat(120)), scrawl)
  .map(([y, x, text]) => `\x1b[${y};${x}H${text}`);
const size = fc.option(fc.tuple(fc.integer({ min: 2, max: 130 }), fc.integer({ min: 1, max: 50 })), { freq: 2 });

test('every provider reads a mangled screen, and reads it the same way twice', { timeout: RUNS.numRuns * 500 }, () => {
  const mangled = fc.property(fc.constantFrom(...SCREEN_NAMES), fc.array(edit), size, (name, edits, to) => {
    const saved = savedScreen(name);
    const screen = Screen.restore({ ...saved, ansi: `${saved.ansi}\x1b7${edits.join('')}\x18\x1b8` });
    if (to) screen.resize(...to);
    for (const provider of PROVIDERS) {
      const reading = provider.read(screen.frame());
      expect(provider.read(screen.frame())).toEqual(reading);
      if (reading.dialog) expect(reading.activity).not.toBe('idle');
    }
    screen.dispose();
  });
  fc.assert(mangled, RUNS);
});

const anything = fc.jsonValue({ maxDepth: 2 });
/** An object with some of these fields, each mostly of the right shape. */
const some = (fields: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record(
    Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, fc.oneof(value, value, value, anything)])),
    { requiredKeys: [] },
  );
const text = fc.oneof(fc.constantFrom('a', 'b', '', '__proto__', '*** Add File: a'), fc.string({ unit: 'binary' }));
const texts = (names: string) => Object.fromEntries(names.split(' ').map((name) => [name, text]));
const few = (item: fc.Arbitrary<unknown>) => fc.array(item, { maxLength: 2 });

const call = {
  tool_name: fc.constantFrom(
    ...'Bash Edit Write AskUserQuestion ExitPlanMode apply_patch request_user_input'.split(' '),
  ),
  tool_input: some({
    ...texts('command file_path path old_string new_string content plan'),
    questions: few(some({ question: text, options: few(some({ label: text })) })),
  }),
  ...texts('tool_use_id tool_call_id'),
};
const payload = some({
  ...call,
  ...texts('session_id agent_id prompt prompt_id source error last_assistant_message session call text message'),
  hook_event_name: fc.constantFrom('PermissionRequest', 'PreToolUse', ...CLAUDE_HOOKS, ...GEMINI_HOOKS, ...KIMI_HOOKS),
  notification_type: fc.constant('ToolPermission'),
  details: some({
    type: fc.constantFrom('exec', 'edit', 'mcp', 'info', 'ask_user'),
    ...texts('command filePath fileDiff serverName toolName title prompt'),
  }),
  type: fc.constantFrom('prompt', 'session.status', 'tool.starting', 'permission.asked', 'question.asked'),
  permission: fc.constantFrom('bash', 'edit', 'read', '__proto__'),
  metadata: some(texts('command filepath filePath diff')),
  ...texts('sessionID id'),
  hook: fc.constantFrom(...COPILOT_HOOKS),
  payload: some({
    ...texts('sessionId agentId prompt message'),
    toolName: fc.constantFrom('bash', 'edit', 'notes/add', 'ask_user'),
    toolArgs: some(texts('command path message')),
    toolInput: some(texts('command file_path diff')),
  }),
  turn_id: fc.nat(2),
  tool_calls: few(some(call)),
  event: fc.constantFrom('session_start', 'prompt', 'pre_tool', 'permission', 'result', 'stop'),
  request: some({ tool: fc.constantFrom('shell', 'question'), title: text, detail: text, choices: few(text) }),
});

describe.for(PROVIDERS.filter(({ isAgent }) => isAgent))('$id', (provider) => {
  test('its hook reader takes any payloads in any order, and an unknown option never allows', {
    timeout: RUNS.numRuns * 500,
  }, () => {
    let heard = 0;
    const hear = (read: ReturnType<typeof provider.hookReader>, raw: unknown) => {
      try {
        return read(raw);
      } catch (error) {
        if (error instanceof ZodError) return [];
        throw error;
      }
    };
    const anyOrder = fc.property(fc.array(fc.oneof(payload, payload, anything)), (payloads) => {
      const read = provider.hookReader();
      for (const event of payloads.flatMap((raw) => hear(read, raw))) {
        heard++;
        if (event.kind !== 'call_asking') continue;
        expect(event.ask).toMatchObject({ title: expect.any(String), detail: expect.any(String) });
        expect(JSON.stringify(event.reply?.({ kind: 'option', id: 'unknown', message: null }) ?? {})).not.toContain(
          '"behavior":"allow"',
        );
      }
    });
    fc.assert(anyOrder, RUNS);
    expect(heard).toBeGreaterThan(0);
  });
});
