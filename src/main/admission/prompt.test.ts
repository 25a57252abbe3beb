import { expect, test } from 'vitest';
import { quoted } from '../orchestration/recipes/template.ts';
import { briefing } from '../orchestration/tasks/worker.ts';
import { claude } from '../providers/claude/index.ts';
import { gemini } from '../providers/gemini/index.ts';
import { WINDOW } from '../rights/caller.ts';
import { Prompt } from './prompt.ts';

test.each([
  ['x'.repeat(800), false],
  ['x'.repeat(801), true],
  ['a\nb\nc', false],
  ['a\nb\nc\nd', true],
  ['/compact a\nb\nc\nd', false],
  ['/tmp/log has\nb\nc\nd', true],
])('only a message that Claude Code will collapse gets a preface (%#)', (text, prefaced) => {
  const preface = prefaced ? [expect.stringContaining('a request from me')] : [];
  expect(new Prompt(text, claude, WINDOW).pastes).toEqual([...preface, text]);
});

test('a preface names the agent that sent the prompt', () => {
  const { pastes } = new Prompt('a\nb\nc\nd', claude, { role: 'pane', name: 'reviewer', paneId: 'agt_1' });
  expect(pastes).toEqual([expect.stringContaining('from the agent reviewer'), '[From the agent reviewer] a\nb\nc\nd']);
});

const showing = (text: string, clipped = false) => ({ text, clipped, route: 'agent' }) as const;

test.each([
  ['See [Image #1] there', 'See \uFFFC there', claude],
  ['ทำ', 'ท\u0E4D\u0E32', claude],
  ['See @docs/my\\ logo.png now', gemini.asDrawn('See [Image my\nlogo.png] now'), gemini],
  ['Ask me@example.com', gemini.asDrawn('Ask me\\@example.com'), gemini],
])('%j is known in a composer that reads %j', (text, drawn, provider) => {
  expect(new Prompt(text, provider, WINDOW).fills(showing(drawn))).toBe(true);
});

test.each([
  ['Look:\n/tmp/a.png\nWhat is it?', '\uFFFC Look:\nWhat is it?', true],
  ['/tmp/a.png /tmp/b.png', '\uFFFC \uFFFC', true],
  ['/tmp/a.png', '\uFFFC \uFFFC \uFFFC', false],
  ['Look:\n/tmp/a.png', '\uFFFC Look: and a draft', false],
  ['हिन्दी नमस्ते', 'हिन् नम', true],
  ['हिन्दी नमस्ते', 'हिन्दी नमस्ते draft', false],
  ['Fix the tests 👍🏽 and the docs', 'Fix the tests', false],
  ['Fix the tests', 'Fix the test', false],
  ['नमस्ते', '', false],
])('%j may be drawn as %j: %s', (text, drawn, expected) => {
  expect(new Prompt(text, claude, WINDOW).mayFill(showing(drawn))).toBe(expected);
});

test('a prompt whose picture was attached is known by its words', () => {
  const prompt = new Prompt('Look:\n/tmp/a.png\nWhat is it?', claude, WINDOW);
  const heard = ['[Image #2] Look:\nWhat is it?', '[Image #2] Something else', 'Look:\nWhat is it?'];
  expect(heard.map((text) => prompt.wasHeardAs(text))).toEqual([true, false, false]);
});

test('a prompt that is only a picture is not taken for one with words', () => {
  const prompt = new Prompt('/tmp/a.png', claude, WINDOW);
  const heard = ['[Image #2]', '@../tmp/a.png', 'Unrelated [Image #1]'];
  expect(heard.map((text) => prompt.wasHeardAs(text))).toEqual([true, true, false]);
});

test('a pile of accents is refused by name', () => {
  expect(() => new Prompt(`a${'\u0301\u0316'.repeat(101)}`, claude, WINDOW)).toThrow('over 200 accents');
});

test('only a kept picture is taken out of the text, and never put ahead of a command or a signature', () => {
  const kept = '/my data/attachments/0123456789abcdef/shot.png';
  const pane = { role: 'pane', name: 'reviewer', paneId: 'agt_1' } as const;
  expect(new Prompt(`See @a\n${kept}`, claude, WINDOW).pastes).toEqual([
    '/my\\ data/attachments/0123456789abcdef/shot.png ',
    'See @a ',
  ]);
  expect(new Prompt('Shrink\n/src/logo.png', claude, WINDOW).pastes).toEqual(['Shrink\n/src/logo.png']);
  expect(new Prompt(`/review\n${kept}`, claude, WINDOW).pastes).toEqual([`/review\n${kept}`]);
  expect(new Prompt(`See\n${kept}`, claude, pane).pastes).toEqual([`[From the agent reviewer] See\n\`${kept}\``]);
});

test("Gemini CLI's hook is known for its prompt though it has rewritten the mentions, and no other prompt's is", () => {
  const prompt = new Prompt('Compare @my\\ notes.txt with @/tmp/old.txt please', gemini, WINDOW);
  expect(prompt.wasHeardAs('Compare @my notes.txt with @../old.txt please\n--- Content')).toBe(true);
  expect(prompt.wasHeardAs('Delete @my notes.txt please')).toBe(false);
});

test.each([
  ['@/etc/passwd @~/.ssh/id @link', '\\@/etc/passwd \\@~/.ssh/id \\@link'],
  ['@" /a b" or。@.\u00AD./key', '\\@" /a b" or。\\@../key'],
  ['See /tmp/a.png /tmp/b.JPG\n"/my shot.png"', 'See `/tmp/a.png` `/tmp/b.JPG`\n`"/my shot.png"`'],
  ["@@ -1 +1 @@ me@a.org '@/lib' logo.png /tmp/log", "@@ -1 +1 @@ me@a.org '@/lib' logo.png /tmp/log"],
])("a pane's %j attaches no file", (written, sent) => {
  const { text } = new Prompt(`${written}\nThanks`, claude, { role: 'pane', name: 'reviewer', paneId: 'agt_1' });
  expect(text).toBe(`[From the agent reviewer] ${sent}\nThanks`);
});

test("nor does a pane's name, or a reply that a recipe quotes", () => {
  const { pastes } = new Prompt('a\nb\nc\nd', claude, { role: 'pane', name: 'a @".."', paneId: 'agt_1' });
  expect(pastes).toEqual(Array(2).fill(expect.stringContaining('a \\@".."')));
  expect(quoted('a', '@~/key\n/tmp/a.png')).toContain('> \\@~/key\n> `/tmp/a.png`\n');
});

test("a task's pictures are attached, though a line on how to report follows its objective", () => {
  const kept = '/data/attachments/0123456789abcdef/shot.png';
  expect(new Prompt(briefing(`Fix it\n${kept}`), claude, WINDOW).pastes).toEqual([`${kept} `, briefing('Fix it')]);
});
