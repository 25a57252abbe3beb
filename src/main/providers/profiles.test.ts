import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { explain } from './explain.ts';
import { Profiles } from './profiles.ts';

const GOOD = `label: Parrot
command: [parrot, --width, 80]
resume: [--continue]
keys:
  submit: Enter
screen:
  input: '^> ?(.*)$'
  input_more: '^\\| (.*)$'
  placeholder: '^Say something$'
  working: ['^Thinking', '^Running']
  dialog: '^│? ?Allow\\?'
`;

function declare(text: string, name = 'parrot.yaml') {
  const dataDir = mkdtempSync(join(tmpdir(), 'interlock-'));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  mkdirSync(join(dataDir, 'agents'));
  const file = join(dataDir, 'agents', name);
  writeFileSync(file, text);
  return { file, profiles: new Profiles(dataDir) };
}

const screenOf = (text: string, cols = 40) => ({ cols, rows: 50, title: '', ansi: text.replaceAll('\n', '\r\n') });

test('a program is known by its name, and an unknown profile is refused with the known ones', () => {
  const { profiles } = declare(GOOD);
  const commands = [['/usr/bin/claude'], ['parrot', '-v'], ['vim'], []];
  expect(commands.map((command) => profiles.forCommand(command).id)).toEqual(['claude', 'parrot', 'shell', 'shell']);
  expect(() => profiles.byId('gpt')).toThrow(/"gpt".*claude, codex, .*shell, parrot/);
});

test.each([
  ['label:', 'lable:', 1, 'lable: unknown key'],
  ['[parrot, --width, 80]', 'parrot -w', 2, 'as in [program, --flag]'],
  ['submit: Enter', 'submit: Return', 5, 'there is no key "Return"'],
  ['keys:', 'takes_pastes: false\nkeys:', 4, 'keys.newline must name a key'],
  ["'^> ?(.*)$'", "'^> '", 7, 'it needs one group'],
  ["'^> ?(.*)$'", "'^> (.*'", 7, 'missing closing )'],
  ["'^Running'", "'(?=x)'", 10, 'unsupported'],
  ["'^Running'", "'.*'", 10, 'it matches an empty row'],
  ["'^Running'", "'(.?){900}x'", 10, 'it is too large'],
  ["'^Say something$'", '"\\d"', 9, 'escape'],
  ["  working: ['^Thinking', '^Running']\n", '', 6, 'working: it is missing'],
])('%j written as %j is a mistake on line %i', (right, wrong, line, cause) => {
  const { file, profiles } = declare(`\uFEFF${GOOD.replace(right, () => wrong)}`.replaceAll('\n', '\r\n'));
  expect(profiles.mistakes).toEqual([{ file, line, message: expect.stringContaining(cause) }]);
  expect(() => profiles.byId('parrot')).toThrow(`${file}:${line}: `);
});

test.each(['claude.yaml', 'My agent.yml'])('%s cannot name an agent', (name) => {
  const { profiles } = declare(GOOD, name);
  expect([profiles.mistakes.length, profiles.byId('claude').label]).toEqual([1, 'Claude Code']);
});

test.each([
  ['Hello\n> ', 'idle', ''],
  ['> Say something', 'idle', ''],
  ['> Say something\n| more', 'idle', 'Say something\nmore'],
  ['> an old prompt\nA reply\n> new', 'idle', 'new'],
  ['Running\n> ', 'working', ''],
  ['Allow?\n> ', 'blocked', null],
  ['> \nProceed? [y/N] ', 'unknown', null],
  ['Choose a model', 'unknown', null],
])('%j reads as %s', (text, activity, draft) => {
  const read = explain(screenOf(text), declare(GOOD).profiles.byId('parrot'));
  expect([read.activity, read.declared.draft]).toEqual([activity, draft]);
});

test('a pattern that would backtrack without end is read to its end', () => {
  const { profiles } = declare(GOOD.replace('^Running', () => '(a+)+$'));
  const rows = `${'a'.repeat(998)}!\n`.repeat(40);
  expect(explain(screenOf(`${rows}> `, 1000), profiles.byId('parrot')).activity).toBe('idle');
});

test('a running agent follows its file, keeps the last good one through a mistake, and is never ready without it', () => {
  const { file, profiles } = declare(GOOD);
  const running = profiles.ofRunning('parrot');
  const activityAfter = (change: () => void) => {
    change();
    expect([profiles.reload(), profiles.reload()]).toEqual([true, false]);
    return explain(screenOf('Busy\n> '), running).activity;
  };
  expect(activityAfter(() => writeFileSync(file, GOOD.replace('Running', 'Busy')))).toBe('working');
  expect(activityAfter(() => writeFileSync(file, 'screen: ['))).toBe('working');
  expect(activityAfter(() => rmSync(file))).toBe('unknown');
});

test.each([
  ['parrot --width 80', 'conv', 'parrot --width 80 --continue'],
  ['parrot --width 80 --readonly --continue', null, 'parrot --width 80 --readonly'],
  ['parrot', 'conv', 'parrot --continue'],
  ['parrot --readonly delete', 'conv', undefined],
  ['parrot --prompt=delete', null, undefined],
])('`%s` is never restarted with a first prompt', (command, conversation, again) => {
  expect(declare(GOOD).profiles.byId('parrot').resume(command.split(' '), conversation)?.join(' ')).toBe(again);
});

test('words go before a prompt that the agent could take for a shell command', () => {
  const { preface } = declare(GOOD).profiles.byId('parrot');
  expect([preface?.(' !rm notes', 'me'), preface?.('Go!', 'me')]).toEqual(['A message from me: ', null]);
});

test('a second file for the same agent is a mistake', () => {
  const { file, profiles } = declare(GOOD);
  const second = file.replace(/yaml$/, 'yml');
  writeFileSync(second, GOOD);
  profiles.reload();
  expect(profiles.agentIds.filter((id) => id === 'parrot')).toEqual(['parrot']);
  expect(profiles.mistakes).toEqual([{ file: second, line: 1, message: expect.stringContaining('parrot.yaml') }]);
});

test.each([
  ['│ ● Ask anything you like │', 'idle', 'Ask anything you like'],
  ['│ ●▋Ask anything, @  │\n│  for context, /    │', 'idle', ''],
  [' ⠏⠧ ( 1s• esc to    )\n ⠏      interrupt\n│ ●▋Ask anything, @  │\n│  for context, /    │', 'working', ''],
])('the example file reads %j as %s', (rows, activity, draft) => {
  const example = readFileSync(join(import.meta.dirname, '../../../resources/agents/cn.yaml'), 'utf8');
  const read = explain(screenOf(rows), declare(example, 'cn.yaml').profiles.byId('cn'));
  expect([read.activity, read.declared.draft]).toEqual([activity, draft]);
});
