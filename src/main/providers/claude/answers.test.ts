import { describe, expect, test } from 'vitest';
import { readScreen, reworded } from '../../../../test/saved-screens.ts';
import { hookReader } from './hooks.ts';
import { keySteps } from './key-steps.ts';

const ACCEPT_EDITS = { type: 'setMode', mode: 'acceptEdits', destination: 'session' };
const rule = (ruleContent, rest = {}) => ({
  type: 'addRules',
  rules: [{ toolName: 'Bash', ruleContent }],
  behavior: 'allow',
  destination: 'localSettings',
  ...rest,
});
const option = (id, message = null) => ({ kind: 'option', id, message });

function asking(tool_name, tool_input, permission_suggestions) {
  return hookReader()({ hook_event_name: 'PermissionRequest', tool_name, tool_input, permission_suggestions })[0];
}

describe('through the hook', () => {
  test.each([
    ['no suggestion', 'Bash', { command: 'make' }, undefined, []],
    ['suggestions of another shape', 'Bash', { command: 'make' }, [7], []],
    ['a command that a rule would read as a pattern', 'Bash', { command: 'rm *.o' }, [ACCEPT_EDITS], []],
    [
      'a rule for every project',
      'Bash',
      { command: 'a' },
      [rule('a', { destination: 'userSettings' })],
      ['allow_session'],
    ],
    [
      'a folder, for which a rule would cover every file',
      'Read',
      { file_path: '/usr' },
      [rule('a', { behavior: 'deny' })],
      [],
    ],
    ['a rule that denies', 'Bash', { command: 'a' }, [rule('a', { behavior: 'deny' })], ['allow_session']],
    [
      'a path that a rule would read as a pattern',
      'Write',
      { file_path: '/a/[id].ts', content: '' },
      [ACCEPT_EDITS],
      ['allow_edits'],
    ],
  ])('%s offers no more than can be granted exactly', (_, tool, input, suggestions, wider) => {
    expect(asking(tool, input, suggestions).ask.options.map(({ id }) => id)).toEqual(['allow', ...wider, 'deny']);
  });

  test('an option applies its own rule and none of the other suggestions', () => {
    const { ask, reply } = asking('Bash', { command: 'npm run build' }, [ACCEPT_EDITS, rule('npm run *')]);
    const updates = (id) => reply(option(id)).hookSpecificOutput.decision.updatedPermissions;
    expect(['allow', 'allow_session', 'allow_always'].map(updates)).toEqual([
      undefined,
      [rule('npm run build', { destination: 'session' })],
      [rule('npm run *')],
    ]);
    expect(ask.options[1].grants).toBe('This exact command, even outside a sandbox, until Claude Code exits');
  });
});

describe('by keys', () => {
  test.each([
    ['claude-permission-bash-80x24', { allow: '1', allow_always: '2', deny: '4' }],
    ['claude-permission-write-80x24', { allow: '1', allow_edits: '2', deny: '3' }],
    ['claude-permission-tall-50x20', { allow: '1', allow_always: '2', deny: '4' }],
    ['claude-permission-read-40x20', { allow: '1', deny: '3' }],
    ['claude-scene-trust-40x20', { allow: '', deny: '' }],
  ])('%s offers %j', (name, keys) => {
    expect(Object.fromEntries(readScreen(name).dialog.choices.map(({ id, keys }) => [id, keys]))).toEqual(keys);
  });

  test.each([
    ['claude-permission-bash-80x24', 'npm run *', 'npm r…', ['allow', 'deny']],
    ['claude-permission-write-80x24', '(shift+tab)', '; Yes, and /etc', ['allow', 'deny']],
    ['claude-trust-80x24', 'I trust this folder', 'I trust this folder and its repository', []],
  ])('%s leaves out an option whose label is cut short or grants more', (name, from, to, ids) => {
    expect(readScreen(name, reworded(from, to)).dialog.choices.map(({ id }) => id)).toEqual(ids);
  });

  test("the dialog's rule is not picked for a card that showed the hook's", () => {
    const { dialog } = readScreen('claude-permission-bash-80x24');
    const { ask } = asking('Bash', { command: 'npm run build' }, [rule('npm run build')]);
    expect(keySteps(option('allow_always'), dialog, ask)).toEqual([]);
    expect(keySteps(option('allow'), dialog, ask)).toBeUndefined();
  });

  test('no step of a denial presses anything in another dialog', () => {
    const steps = keySteps(option('deny', 'Why'), readScreen('claude-permission-bash-80x24').dialog, null);
    const other = readScreen('claude-permission-write-80x24');
    const pressed = [' ❯ 1. Yes', ' ❯ 4. No', ' ❯ 4. No, and tell Claude'].flatMap((row) =>
      steps.map((step) => step.keys(other, [row])),
    );
    expect(new Set(pressed)).toEqual(new Set([undefined]));
  });
});

test('lasting access to a folder is left to the terminal', () => {
  const { choices } = readScreen('claude-permission-wrapped-40x20').dialog;
  expect(choices.map(({ id }) => id)).toEqual(['allow', 'deny']);
});
