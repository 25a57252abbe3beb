import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { FakeClock } from '../../../test/support/fake-clock.ts';
import { systemClock } from '../../shared/clock.ts';
import { Feed } from './feed.ts';
import { Screen } from './screen.ts';
import { Terminal } from './terminal.ts';

const [COLS, ROWS] = [40, 5];
const FLOOD = Array.from({ length: 40_000 }, (_, line) => `\x1b[3${line % 8}mflood ${line}\x1b[0m\r\n`).join('');

function watched() {
  const terminal = new Terminal({ cols: COLS, rows: ROWS }, systemClock);
  const clock = new FakeClock();
  const sent: string[] = [];
  const feed = new Feed(terminal, (data) => sent.push(data), clock);
  onTestFinished(() => {
    feed.dispose();
    return terminal.close();
  });
  return {
    terminal,
    feed,
    sent,
    async print(data: string) {
      terminal.print(data);
      while (!terminal.settled) await once(terminal, 'frame');
    },
    async catchUp(ms = 1000) {
      for (let passed = 0; passed < ms; passed += 10) {
        feed.acknowledge();
        await clock.pass(10);
      }
    },
    /** What a view holds once it has parsed all that was sent. */
    async view() {
      const screen = new Screen(COLS, ROWS);
      onTestFinished(() => screen.dispose());
      screen.write(sent.join(''));
      return screen;
    },
  };
}

test('a view gets the past as a snapshot, and the rest exactly once, a batch at a time', async () => {
  const { feed, sent, print, catchUp } = watched();
  await print('before ');
  feed.show(COLS, ROWS);
  await print('one ');
  await print('two');
  expect(sent).toHaveLength(1);
  await catchUp();
  expect(sent).toEqual([expect.stringContaining('before'), 'one two']);
});

test('a hidden view is sent nothing, and then what it missed', async () => {
  const { feed, sent, print, catchUp } = watched();
  feed.show(COLS, ROWS);
  feed.hide();
  await print('missed');
  await catchUp();
  expect(sent.slice(1)).toEqual([]);
  feed.show(COLS, ROWS);
  expect(sent.slice(1)).toEqual(['missed']);
});

test('a hidden view that missed a flood gets the screen at once, and then the scrollback', async () => {
  const { terminal, feed, sent, print, catchUp } = watched();
  feed.show(COLS, ROWS);
  feed.hide();
  await print(FLOOD);
  await catchUp();
  feed.show(COLS, ROWS);
  expect(sent.slice(1)).toEqual([expect.stringContaining(terminal.screen.serialize({ scrollback: false }))]);
  await catchUp();
  expect(sent.slice(2)).toEqual([expect.stringContaining(terminal.screen.serialize({ scrollback: true }))]);
});

test('a view that comes back at another size gets a snapshot for that size', async () => {
  const { terminal, feed, sent, print, catchUp, view } = watched();
  feed.show(COLS + 20, ROWS);
  feed.hide();
  await print(`${'='.repeat(COLS + 10)}\r\x1b[Kdone\r\n`);
  feed.show(COLS, ROWS);
  await catchUp();
  expect((await view()).frame().lines).toEqual(terminal.screen.frame().lines);
  expect(sent).toHaveLength(2);
});

test('a view skips a flood, sees the screen meanwhile, and ends with all the scrollback', async () => {
  const { terminal, feed, sent, print, catchUp, view } = watched();
  feed.show(COLS, ROWS);
  await print(FLOOD);
  await catchUp(100);
  expect(sent.join('').length).toBeLessThan(1000);
  expect((await view()).frame().lines).toEqual(terminal.screen.frame().lines);

  await catchUp();
  await print('after');
  await catchUp();
  expect(sent.at(-1)).toBe('after');
  expect((await view()).serialize({ scrollback: true })).toBe(terminal.screen.serialize({ scrollback: true }));
});
