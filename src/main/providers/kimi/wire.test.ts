import { expect, test } from 'vitest';
import { replyIn } from './wire.ts';

const loop = (event: object) => ({ type: 'context.append_loop_event', event });
const step = (...texts: string[]) => [
  loop({ type: 'step.begin' }),
  loop({ type: 'content.part', part: { type: 'think', think: 'Hm.' } }),
  ...texts.map((text) => loop({ type: 'content.part', part: { type: 'text', text } })),
];
const ended = (time: number) => ({ type: 'turn.ended', time });
const wire = (...lines: object[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

test('the reply is the whole last step of its own turn, and never an earlier or a later turn’s', () => {
  const earlier = [...step('Old.'), ended(10)];
  const own = [...step('Let me look.'), ...step('One.\n', 'Two.')];
  expect(replyIn(wire(...earlier, ...own), 20)).toBeNull();
  expect(replyIn(wire(...earlier, ...own, ended(30)).slice(0, -3), 20)).toBeNull();
  expect(replyIn(wire(...earlier, ...own, ended(30), ...step('Next.'), ended(40)), 20)).toBe('One.\nTwo.');
  expect(replyIn(wire(...earlier, ended(30)), 20)).toBe('');
});
