import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { replyIn, WireTail } from './wire.ts';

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

test('a refused prompt does not get the next turn’s reply', () => {
  const refused = { type: 'prompt.completed', reason: 'blocked', time: 30 };
  expect(replyIn(wire(refused, ...step('Next.'), ended(40)), 20)).toBe('');
});

test('a tail gives each new line once it is whole, from agents old and new', () => {
  const home = mkdtempSync(join(tmpdir(), 'interlock-test-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const write = (agent: string, text: string) => {
    const folder = join(home, 'sessions/demo/s/agents', agent);
    mkdirSync(folder, { recursive: true });
    appendFileSync(join(folder, 'wire.jsonl'), text);
  };
  const later = wire({ ...ended(Date.now() + 60_000), reason: 'завершён' });
  write('main', later);
  const tail = new WireTail(home, 's');
  const agents = () => tail.read().map(({ agent }) => agent);
  write('main', `not JSON\n${later.slice(0, -5)}`);
  write('agent-0', later);
  expect(agents()).toEqual(['agent-0']);
  write('main', later.slice(-5));
  expect([agents(), agents()]).toEqual([['main'], []]);
});
