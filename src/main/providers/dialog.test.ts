import { describe, expect, test } from 'vitest';
import { readScreen, reworded } from '../../../test/saved-screens.ts';
import { permission, planAsk, questionAsk, writeAsk } from './asks.ts';
import { shows } from './dialog.ts';
import type { Ask } from './hook-event.ts';

const AGENTS = ['claude', 'codex', 'kimi'];
const command = (text: string) => permission('', text, text, 'command');
const file = (path: string, content = 'a\nb\n') => writeAsk({ path, content }) as Ask;
const tool = (name: string) => permission('', name, '{}', 'text');
const question = (text: string) => questionAsk({ questions: [{ question: text }] });
const steps = (from: number, to: number, verb = 'touch') =>
  command(Array.from({ length: to - from }, (_, i) => `${verb} step${from + i}`).join('\n'));

describe('choices', () => {
  test.each([
    ['claude-permission-tool-40x20', '1', '3'],
    ['codex-permission-wrapped-40x20', 'y', '\x1b'],
    ['codex-permission-tall-40x20', 'y', '\x1b'],
    ['claude-permission-moved-60x24', '1', '4'],
    ['kimi-permission-moved-60x24', '1', '3'],
    ['kimi-approve-bash-80x24', '1', '3'],
    ['kimi-permission-tall-40x20', '1', '3'],
  ])('%s allows once with %s and denies with %s', (name, allow, deny) => {
    expect(readScreen(name).dialog).toMatchObject({
      kind: 'permission',
      armed: true,
      choices: [
        { id: 'allow', label: 'Allow', keys: allow },
        { id: 'deny', label: 'Deny', keys: deny },
      ],
    });
  });

  test.each([
    ['claude-permission-bash-80x24', /1\. Yes$/, '1. Yes, always'],
    ['codex-approval-shell-80x24', 'Yes, proceed (y)', 'Yes, for this session (a)'],
    ['kimi-approve-bash-80x24', 'Approve once', 'Approve always'],
  ])('%s has none when no option allows just this call', (name, from, to) => {
    expect(readScreen(name, reworded(from, to)).dialog?.choices).toEqual([]);
  });

  test.each([
    ['claude-question-80x24', ['Red', 'Blue'], undefined],
    ['codex-question-80x24', ['SQLite', 'Postgres'], undefined],
    ['kimi-question-80x24', ['SQLite', 'Postgres'], { rule: 'kimi.question_review', keys: '1' }],
  ])('%s offers its own options and no free text', (name, labels, confirm) => {
    const choices = labels.map((label, i) => ({ id: `${i + 1}`, keys: `${i + 1}`, label, confirm }));
    expect(readScreen(name).dialog?.choices).toEqual(choices);
  });

  test("Kimi's review is read by the rule that its choices wait for", () => {
    expect(readScreen('kimi-question-review-80x24').rule).toBe('kimi.question_review');
  });

  test.each([
    ['claude-question-two-40x24', 'question'],
    ['claude-question-multi-40x24', 'question'],
    ['codex-question-two-40x20', 'question'],
    ['kimi-question-two-40x24', 'question'],
    ['kimi-question-multi-40x24', 'question'],
    ['claude-plan-approval-80x24', 'plan'],
    ['kimi-plan-40x24', 'plan'],
  ])('%s is a %s that is left to the terminal', (name, kind) => {
    expect(readScreen(name).dialog).toMatchObject({ kind, choices: [] });
  });

  test.each([
    'claude-permission-amend-80x24',
    'claude-permission-parked-draft-80x24',
    'claude-permission-rearming-80x24',
    'claude-question-free-text-50x20',
    'codex-question-notes-120x40',
    'kimi-approve-feedback-120x40',
  ])('%s takes no keys as choices', (name) => {
    expect(readScreen(name).dialog?.armed).toBe(false);
  });

  test.each(['claude-permission-deferred-80x24', 'claude-plan-hidden-by-draft-80x24'])(
    '%s is blocked with no dialog to answer',
    (name) => {
      expect(readScreen(name)).toMatchObject({ activity: 'blocked', dialog: null });
    },
  );
});

describe('whose dialog it is', () => {
  const wrapped = 'touch marker1-with-a-name-that-is-long-enough-to-wrap.txt';
  const deep = 'some/deep/folder/with-a-long-name/and-a-long-file-name.txt';
  const colour = 'Which colour do you prefer for the links on the page?';
  const cases: [string, Ask, Ask[]][] = [
    ...AGENTS.flatMap((agent): typeof cases => [
      [`${agent}-permission-wrapped-40x20`, command(wrapped), [command(`${wrapped}0`), command('touch marker1')]],
      [`${agent}-permission-multiline-40x20`, command('touch a\n\n  touch b'), [command('touch a')]],
      [`${agent}-permission-multiline-200x40`, command('touch a\n\n  touch b'), [command('toucha\ntouch b')]],
      [`${agent}-permission-tall-40x20`, steps(0, 40), [steps(1, 39), steps(0, 40, 'rm')]],
    ]),
    ['kimi-approve-bash-80x24', command('touch marker'), [command('touch marker1'), question('touch marker')]],
    ['kimi-permission-described-40x24', command(`touch ${'a'.repeat(27)}`), [command('touch')]],
    ['claude-permission-parked-draft-80x24', command('npm run build'), [command('npm run'), command('')]],
    ['claude-permission-write-80x24', file('/demo/new.txt'), [file('/demo/renew.txt'), command('cat /demo/new.txt')]],
    ['claude-permission-write-40x20', file(`/demo/${deep}`), [file('/demo/and-a-long-file-name.txt')]],
    ['claude-permission-write-tall-40x20', file('/demo/tall.txt'), [file('/demo/small.txt')]],
    ['codex-approval-edit-80x24', file('hello.txt'), [file('/elsewhere/hello.txt')]],
    ['codex-permission-edit-40x20', file('some/deep/folder/long-name/zebra.txt'), [file('pear.txt')]],
    ['kimi-approve-feedback-120x40', file('/home/someone/demo/a.txt'), [file('b.txt')]],
    ['kimi-permission-write-40x20', file(deep), [file(deep, 'c\n'), file(`/elsewhere/${deep}`)]],
    ['kimi-permission-write-tall-40x20', file('tall.txt', 'a\n'.repeat(40)), [file('tall.txt', 'a\n')]],
    ['claude-permission-tool-40x20', tool('WebFetch'), [tool('WebSearch'), tool('')]],
    ['claude-permission-read-40x20', tool('Read'), [tool('Glob')]],
    ['kimi-permission-tool-40x20', tool('CronCreate'), [tool('Cron'), command('CronCreate')]],
    ['claude-question-wrapped-40x24', question(colour), [question('Which colour?')]],
    ['codex-question-wrapped-40x20', question(colour), [question('Which colour?')]],
    ['kimi-question-wrapped-40x24', question(colour), [question('Which colour?')]],
    ['kimi-question-multi-40x24', question('Which colours?'), [question('Which colour?')]],
    ['kimi-question-review-80x24', question('Which database should we use?'), [question('Submit')]],
    ['claude-plan-approval-80x24', planAsk({}), [command('')]],
  ];

  test.each(cases)('%s shows its own request and none that is like it', (name, own, others) => {
    const { dialog } = readScreen(name);
    const shown = [own, ...others].filter((ask) => dialog && shows(dialog, ask));
    expect(shown).toEqual([own]);
  });
});

test.each(AGENTS.flatMap((agent) => ['40x20', '200x50'].map((size) => `${agent}-scene-mcp-${size}`)))(
  '%s is the dialog of its own MCP tool and of no other',
  (name) => {
    const { dialog } = readScreen(name);
    const tools = ['mcp__notes__add_note', 'mcp__notes__delete_note', 'mcp__diary__add_note'];
    expect(tools.map((name) => dialog && shows(dialog, tool(name)))).toEqual([true, false, false]);
  },
);

test("Claude's question in plan mode offers its options, without the plan's file in its text", () => {
  expect(readScreen('claude-scene-question-40x20').dialog).toMatchObject({
    detail: 'Which colour should the button be?',
    choices: [{ label: 'Amber' }, { label: 'Slate' }],
  });
});

/** Only signed-in users get these, so each is a captured picker with the words in the agent's source. */
describe('a menu that the agent opens by itself asks, and the picker that it is made from does not', () => {
  const expiredCache = ({ lines }) => {
    const rule = lines.findLast((row) => row.startsWith(' ──'));
    const menu = [
      '  This session has been idle for 3h and is ~120k tokens.',
      '  ↑↓ navigate · Enter select · Esc cancel',
      '',
      '  Cache expired — the next message re-sends the entire history at full price.',
      '   ❯ Compact and continue    one-time compact cost',
      '     Start a new session     zero context cost',
      '',
    ];
    return { lines: [rule, ...menu, rule, ...lines.slice(-2)] };
  };

  test.each([
    ['claude-model-picker-80x24', reworded('Select model', 'Switch model?'), 'Switch model?'],
    ['claude-model-picker-80x24', reworded('Select model', 'What do you want to do?'), 'What do you want to do?'],
    ['kimi-model-picker-80x24', expiredCache, 'This session has been idle for 3h and is ~120k tokens.'],
  ])('%s, as %#', (name, alter, title) => {
    expect(readScreen(name, alter)).toMatchObject({
      activity: 'blocked',
      dialog: { kind: 'other', title, choices: [] },
    });
    expect(readScreen(name)).toMatchObject({ activity: 'unknown', dialog: null });
  });
});
