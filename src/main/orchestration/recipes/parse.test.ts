import { expect, test } from 'vitest';
import { parseRecipe } from './parse.ts';

const GOOD = `inputs:
  who: { type: agent }
steps:
  - id: one
    to: who
    prompt: |
      First line.
      Second line.
  - id: two
    to: one
    prompt: Go on.
`;

test.each([
  ['    to: who', '    to: who\n    wait: true', 6, 'wait: unknown key'],
  ['    to: who', '    to: whom', 5, '"whom" is neither a step nor an input'],
  ['    to: who', '    to: who\n    to: who', 6, 'keys must be unique'],
  ['    to: who', '    start: [shell]', 5, 'claude'],
  ['    to: who', '    start: claude', 5, 'as in [claude]'],
  ['    to: who', '    to: who\n    worktree: true', 6, 'only an agent that the step starts'],
  ['    to: who\n', '', 4, 'either "to" or "start"'],
  [GOOD, '# To do\n', 1, 'is empty'],
  ['type: agent', 'type: number', 2, 'type: '],
  ['id: two', 'id: one', 9, '"one" already names'],
  ['    prompt: Go on.\n', '', 9, 'prompt: it is missing'],
  ['Go on.', '{{ inputs.who }}', 11, 'in quotes'],
  ['Go on.', '{{ inputs.who }} next', 11, 'in quotes'],
  ['Go on.', 'Note: go on', 11, 'in quotes'],
  ['Go on.', '!urgent Go on', 11, '!urgent. Put the text in quotes'],
  ['Go on.', '*now*', 11, '"*now*" names no anchor'],
  ['Go on.', 'Fix issue #12 now', 11, '"#" begins a comment'],
  ['Go on.', 'Go on.\n---\nsteps: []', 12, 'one recipe'],
  ['Second line.', '{{ inputs.constructor }}', 8, 'there is no input "constructor"'],
  ['Second line.', '{{ steps.two.reply }}', 8, '"two" does not come before'],
  ['Second line.', '{{ steps.six.reply }}', 8, 'there is no step "six"'],
  ['Second line.', '{{ who }}', 8, '{{ who }} is none of'],
  ['Second line.', '{{ inputs.who', 8, 'not closed'],
  ['to: one\n    prompt: Go on.', 'to: who\n    after: []\n    prompt: See {{steps.one.reply}}', 12, 'does not wait'],
])('%j written as %j is an error on line %i', (right, wrong, line, cause) => {
  for (const lineEnd of ['\n', '\r\n', '\r']) {
    expect(parseRecipe('a.yaml', GOOD.replace(right, wrong).replaceAll('\n', lineEnd), ['claude'])).toEqual({
      errors: [{ file: 'a.yaml', line, message: expect.stringContaining(cause) }],
    });
  }
});

test.each([
  ['Go on. # 2 of 2', 'Go on.'],
  ['"Fix issue #12" #1', 'Fix issue #12'],
  ['|-\n      !urgent: *fix* #12', '!urgent: *fix* #12'],
])('the prompt %j is read as %j', (written, text) => {
  expect(parseRecipe('a.yaml', GOOD.replace('Go on.', written), []).recipe.steps[1].prompt).toEqual([
    { kind: 'text', text },
  ]);
});
