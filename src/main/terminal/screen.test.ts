import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { followScheme } from './colours.ts';
import { Screen } from './screen.ts';

function play(output: string) {
  const screen = new Screen(20, 5);
  onTestFinished(() => screen.dispose());
  const heard: unknown[] = [];
  screen.on('reply', (reply) => heard.push(reply)).on('notification', (notice) => heard.push(notice));
  screen.write(output);
  return { screen, heard };
}

test('each colour that is asked for is told once, from the current theme', () => {
  followScheme(() => 'light');
  onTestFinished(() => followScheme(() => 'dark'));
  const { heard } = play('\x1b]10;?;?\x07\x1b]12;?\x1b\\\x1b]11;#123456\x07\x1b]4;1;?;110;?;255;?;256;?\x07');
  expect(heard).toEqual(
    [
      '10;rgb:1c1c/1d1d/2222',
      '11;rgb:ffff/ffff/ffff',
      '12;rgb:1c1c/1d1d/2222',
      '4;1;rgb:c2c2/2d2d/3838',
      '4;110;rgb:8787/afaf/d7d7',
      '4;255;rgb:eeee/eeee/eeee',
    ].map((answer) => `\x1b]${answer}\x1b\\`),
  );
});

test('OSC 9 and 777 notify, and a progress report does not', () => {
  const { heard, screen } = play('\x1b]9;4 tests failed\x07\x1b]9;4;3\x07\x1b]777;notify;Build;done; at last\x07');
  expect(heard).toEqual([
    { title: '', body: '4 tests failed' },
    { title: 'Build', body: 'done; at last' },
  ]);
  expect(screen.frame().status.progress).toBe('3');
});

test('a snapshot keeps the rows that scroll, and keeps the current colour off earlier text', () => {
  const { screen } = play('\x1b[?1049htop\x1b[5;1Hbottom\x1b[2;4r\x1b[4;1Ha\x1b[31m');
  const { screen: copy } = play(`${screen.serialize({ scrollback: true })}\r\nb\r\nc\r\nd`);
  expect(copy.frame().lines).toEqual(['top', 'b', 'c', 'd', 'bottom']);
  expect(copy.frame().cells(0)[0]?.color).toBe(-1);
});

test.each([
  ['a soft reset', '\x1b[?25l\x1b[2;4r\x1b[!p'],
  ['a full reset', '\x1b[?1006h\x1b[2;4r\x1bc'],
  ['margins that are the wrong way round', '\x1b[4;2r'],
])('after %s, the frame and the snapshot are those of a fresh screen', (_, output) => {
  const [{ screen }, { screen: fresh }] = [play(output), play('')];
  expect(screen.frame().cursor).toEqual(fresh.frame().cursor);
  expect(screen.serialize({ scrollback: true })).toBe(fresh.serialize({ scrollback: true }));
});

test('a snapshot keeps a hidden cursor, the mouse encoding, and margins from before the alternate screen', () => {
  const { screen } = play('\x1b[?25l\x1b[?1006h\x1b[2;4r\x1b[?1049h\x1b[?1049l');
  expect(screen.serialize({ scrollback: true })).toBe('\x1b[2;4r\x1b[1;1H\x1b[?25l\x1b[?1006h');
});

test('a full-screen program that has been made smaller is saved as it shows, with its cursor', () => {
  const screen = new Screen(30, 6);
  const paint = (cols: number, rows: number) =>
    Array.from({ length: rows }, (_, y) => `\x1b[${y + 1};1H\x1b[44m${String(y).repeat(cols)}`).join('');
  screen.write(`\x1b[?1049h${paint(30, 6)}`);
  screen.resize(10, 4);
  screen.write(`${paint(10, 4)}\x1b[2;4H`);
  const { lines, cursor } = screen.frame();
  const saved = { provider: 'shell', cols: 10, rows: 4, title: '', ansi: screen.serialize({ scrollback: false }) };
  expect(Screen.restore(saved).frame()).toMatchObject({ lines, cursor });
});

const PIECES = [
  'word ',
  'long'.repeat(6),
  '世界',
  'é',
  '👍',
  '\t',
  '\r\n',
  '\r\n',
  '\x1b[0m',
  '\x1b[1;31m',
  '\x1b[2;94m',
  '\x1b[7m',
  '\x1b[38;5;200m',
  '\x1b[38;2;1;2;3m',
];

/** Every cell of the scrollback and the screen, read by scrolling them into a screen that is tall enough. */
function cellsOf(screen: Screen) {
  screen.resize(20, 200);
  const frame = screen.frame();
  return frame.lines.map((line, y) => [line, frame.cells(y).filter(({ text }) => text !== ' ')]);
}

test('a snapshot gives back every cell of the scrollback, whether it is restored or played', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...PIECES), { maxLength: 80, size: 'max' }), (pieces) => {
      const { screen } = play(`${pieces.join('')}\x1b[0m\r\n`);
      const copies = [Screen.restore(screen.snapshot()), play(screen.serialize({ scrollback: true })).screen];
      const expected = cellsOf(screen);
      for (const copy of copies) expect(cellsOf(copy)).toEqual(expected);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('restored lines that were never parsed give way to new ones, and go when the scrollback is erased', () => {
  const numbers = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => String(from + index));
  const screen = Screen.after(numbers(0, 9000), 20, 5, { inView: false });
  screen.write(numbers(9000, 12_000).join('\r\n'));
  expect(screen.lines()).toEqual(numbers(1995, 12_000));
  screen.write('\x1b[3J');
  expect(screen.lines()).toEqual(numbers(11_995, 12_000));
});

const MOVES = [
  '\x1b[H',
  '\x1b[3;18H',
  '\x1b[A',
  '\x1b[K',
  '\x1b[1K',
  '\x1b[2P',
  '\x1b[L',
  '\x1b[44m',
  '\x1b[?1049h',
  '\x1b[2;4r',
  '\x1b[?2004h',
  '\x1b[?25l',
];

test('a restored screen reads as the one that was saved, and takes further output in the same way', () => {
  const output = fc
    .array(fc.constantFrom(...PIECES, ...MOVES), { maxLength: 40, size: 'max' })
    .map((all) => all.join(''));
  const seen = (screen: Screen) => {
    const { cells, ...frame } = screen.frame();
    return [frame, frame.lines.map((_, y) => cells(y).filter(({ text }) => text !== ' '))];
  };
  fc.assert(
    fc.property(output, (before) => {
      const { screen } = play(before);
      const copy = Screen.restore(screen.snapshot());
      expect(seen(copy)).toEqual(seen(screen));
      for (const each of [screen, copy]) each.write('more\r\nand more\r\n');
      expect(seen(copy)).toEqual(seen(screen));
    }),
    { seed: 1, numRuns: Number(process.env.RUNS ?? 300) },
  );
});
