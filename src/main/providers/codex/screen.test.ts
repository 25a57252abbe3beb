import { describe, expect, test } from 'vitest';
import { readScreen, reworded } from '../../../../test/saved-screens.ts';
import { shows } from '../dialog.ts';
import { hookReader } from './hooks.ts';

const read = (name: string, alter?) => readScreen(`codex-${name}`, alter);
const keysOf = ({ dialog }) => dialog.choices.map(({ keys }) => keys);
const untitled = () => ({ title: '', status: { program: null, progress: null } });

test.each([
  ['vim-insert-working-100x30', 'insert'],
  ['vim-normal-working-100x30', 'normal'],
  ['queued-near-limit-100x30', 'insert'],
  ['working-80x24', undefined],
])('the vim mode of %s is %s', (name, mode) => {
  expect(read(name).composer.vimMode).toBe(mode);
});

test('a slow stop hook is work, with no animation, title or status escape', () => {
  expect(read('working-stop-hook-100x30', untitled).activity).toBe('working');
});

test.each([
  ['← for agents · esc to interrupt', 'working'],
  ['tab to queue message · ctrl+x to int…', 'working'],
  ['GPT-5.5 default · ~/demo · Add to interrupted.', 'idle'],
  ['GPT-5.5 default · ~/demo · Move the C++ API to integers', 'idle'],
  ['GPT-5.5 default · ~/demo · How to interrupt a build', 'idle'],
])('with the footer %j, which may hold the title of the conversation, it is %s', (footer, activity) => {
  const alter = ({ lines }) => ({ lines: lines.with(lines.findLastIndex(Boolean), `  ${footer}`) });
  expect(read('refused-100x30', alter).activity).toBe(activity);
});

describe("a hook's refusal", () => {
  test.each(['refused-100x30', 'refused-raw-100x30'])('in %s has its words', (name) => {
    expect(read(name).ending).toMatchObject({ errorClass: 'prompt_refused', words: 'Not on my watch' });
  });

  test("that follows a reply is not the prompt's", () => {
    expect(read('refused-100x30', reworded('› FORBIDDEN', '• Finished')).ending).toBeNull();
  });
});

test.each([
  ['Working (3s • esc to interrupt)', ['make all']],
  ['Reviewing approval request (3s • esc to interrupt)', []],
  ['■ Conversation interrupted', []],
])('under the status %j, the commands at work are %j', (status, running) => {
  const alter = ({ lines }) => ({
    lines: lines.map((row) => row.replace(/^Working .*/, status).replace('Ran touch one', 'Running make all')),
  });
  expect(read('working-stop-hook-100x30', alter).running).toEqual(running);
});

describe('an approval', () => {
  test("is answered by the keys that it names, though one of them is another option's number", () => {
    expect(keysOf(read('permission-remapped-100x30'))).toEqual(['3', 'p', 'y']);
    expect(keysOf(read('permission-remapped-100x30', reworded('(3)', '(^y)')))).toEqual(['\x1b[121;5u', 'p', 'y']);
    expect(keysOf(read('permission-remapped-100x30', reworded(/^ {2}3\. No.*/, '')))).toEqual(['3', 'p', '\x1b[21~']);
  });

  test('of more permissions is for this turn or this session', () => {
    expect(keysOf(read('permission-grant-100x30'))).toEqual(['y', 'a', 'd']);
  });

  test("to reach a host is its own request's", () => {
    const title = 'Do you want to approve network access to "db.example"?';
    const { dialog } = read('permission-grant-100x30', reworded(/Would you like.*/, title));
    const askFor = (host: string) => {
      const tool_input = { command: 'make', description: `network-access https://${host}:443` };
      return hookReader()({ hook_event_name: 'PermissionRequest', tool_name: 'Bash', tool_input })[0].ask;
    };
    expect([shows(dialog, askFor('db.example')), shows(dialog, askFor('cdn.example'))]).toEqual([true, false]);
  });
});

describe('what Codex asks by itself is a decision for the terminal', () => {
  test.each([
    ['elicitation-100x30', 'Which notebook?'],
    ['elicitation-text-100x30', 'Server: notes'],
    ['elicitation-link-100x30', 'Action required'],
    ['model-offer-100x30', 'Meet GPT-6 Sol'],
  ])('%s', (name, title) => {
    expect(read(name).dialog).toMatchObject({ kind: 'other', title, choices: [] });
  });

  test.each(['Approaching rate limits', 'Usage limit reached', "You've reached your workspace credit limit"])(
    '%s',
    (title) => {
      const { dialog } = read('plan-confirm-80x24', reworded('Implement this plan?', title));
      expect(dialog).toMatchObject({ kind: 'other', title, choices: [] });
    },
  );
});
