import { expect, test } from 'vitest';
import { FakeClock } from '../../../test/support/fake-clock.ts';
import { isTyping } from './terminal.ts';
import { Writer } from './writer.ts';

function crampedWriter(room: number) {
  const clock = new FakeClock();
  const kernel = { room, read: '', drained: 0 };
  const write = (bytes: Uint8Array) => {
    const taken = Math.min(kernel.room, bytes.length);
    kernel.room -= taken;
    kernel.read += Buffer.from(bytes.subarray(0, taken));
    return taken;
  };
  return { clock, kernel, writer: new Writer({ write }, clock, () => kernel.drained++) };
}

test('a paste once begun is finished, ahead of what the user types', async () => {
  const { clock, kernel, writer } = crampedWriter(3);
  expect(writer.sendNow('<paste>')).toBe(true);
  writer.send('x');
  await clock.pass(5000);
  kernel.room = 100;
  await clock.pass(1000);
  expect(kernel).toMatchObject({ read: '<paste>x', drained: 1 });
});

test.for([0, 3])('a key that cannot be written now is never written (room for %i bytes)', async (room) => {
  const { clock, kernel, writer } = crampedWriter(room);
  if (room > 0) writer.send('<paste>');
  expect(writer.sendNow('\r')).toBe(false);
  kernel.room = 100;
  await clock.pass(1000);
  expect(kernel.read).not.toContain('\r');
});

test('the rest of a paste is dropped once its gate closes, and what the user typed is kept', async () => {
  const { clock, kernel, writer } = crampedWriter(3);
  let isOpen = true;
  expect(writer.sendNow('<paste>', { gate: () => isOpen })).toBe(true);
  writer.send('x');
  isOpen = false;
  kernel.room = 100;
  await clock.pass(1000);
  expect(writer.sendNow('\r', { gate: () => isOpen })).toBe(false);
  expect(kernel.read).toBe('<pax');
});

test('focus, the wheel and a passing mouse are not typing; a click is', () => {
  const inputs = ['\x1b[I\x1b[O', '\x1b[<35;4;5M', '\x1b[<65;4;5M', '\x1b[<0;4;5M', '\x1b[Ia', '\x1b'];
  expect(inputs.map(isTyping)).toEqual([false, false, false, true, true, true]);
});

test.for([
  [10_000, 1],
  [16, 2 ** 20],
])('%i waiting writes of %i bytes are a backlog, until the program reads', async ([count, size]) => {
  const { clock, kernel, writer } = crampedWriter(0);
  for (let n = 1; n < count; n++) writer.send('x'.repeat(size));
  expect(writer.isBacklogged).toBe(false);
  writer.send('x'.repeat(size));
  expect(writer.isBacklogged).toBe(true);
  kernel.room = 1;
  await clock.pass(1000);
  expect(writer.isBacklogged).toBe(false);
});
