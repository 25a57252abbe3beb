import { expect, test } from 'vitest';
import { claude } from '../providers/claude/index.ts';
import { WINDOW } from './caller.ts';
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
