import { stripVTControlCharacters } from 'node:util';
import xterm from '@xterm/headless';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { countWidthsAsAgentsDo } from '../../shared/character-widths.ts';
import { Screen } from './screen.ts';
import { linesOf } from './serialize.ts';

const [COLS, ROWS] = [20, 5];
const PLAIN = ['word ', 'long'.repeat(6), '世界', '\x1b[1;31mred\x1b[0m', '\x1b[44mblue\x1b[m'];
/** Each either makes a line that is not plain, or changes what plain lines do afterwards. */
const OTHER = [
  ...[
    '\t',
    '\r',
    '\n',
    '\x1b[32m',
    '\x1b[0m',
    '\x1b[A',
    '\x1b[H',
    '\x1b7',
    '\x1b8',
    '\x1b[6n',
    '\x1b[3J',
    'x'.repeat(600),
  ],
  ...[
    '\x1b[2;4r',
    '\x1b[r',
    '\x1b[?1049h',
    '\x1b[?1049l',
    '\x1b[?7l',
    '\x1b[?7h',
    '\x1b(0',
    '\x1b(B',
    '\x1b]0;',
    '\x07',
  ],
];

const numbered = (count: number, text = '') => Array.from({ length: count }, (_, n) => `${n}${text}\r\n`).join('');
const FULL = numbered(10_100);
const flood = fc
  .tuple(fc.constantFrom(30, 1200, 3000, 11_000), fc.array(fc.constantFrom(...PLAIN), { maxLength: 3 }))
  .map(([count, pieces]) => numbered(count, pieces.join('')));
const LOOK = Symbol('look');
const SHOW = Symbol('show');
const step = fc.oneof(flood, fc.constantFrom(...OTHER), fc.constantFrom(LOOK, SHOW));

/** xterm.js by itself, which parses everything. */
function emulator() {
  const terminal = new xterm.Terminal({
    cols: COLS,
    rows: ROWS,
    scrollback: 10_000,
    allowProposedApi: true,
    logLevel: 'off',
  });
  countWidthsAsAgentsDo(terminal.unicode);
  onTestFinished(() => terminal.dispose());
  const rows = () => linesOf(terminal, terminal.buffer.normal, 0, terminal.buffer.normal.length);
  return { terminal, rows, write: (text: string) => terminal._core.writeSync(text) };
}

test('a flood leaves the same screen, scrollback and replies, whether or not its lines are parsed', () => {
  fc.assert(
    fc.property(fc.array(step, { minLength: 3, maxLength: 8 }), fc.integer({ min: 1024, max: 4096 }), (steps, read) => {
      const [screen, whole, view] = [new Screen(COLS, ROWS), emulator(), emulator()];
      const [ours, theirs] = [[], []];
      screen.on('reply', (reply) => ours.push(reply));
      whole.terminal.onData((reply) => theirs.push(reply));
      const compare = () => {
        const { baseY, cursorX: x, cursorY: y } = whole.terminal.buffer.active;
        const row = (y: number) =>
          whole.terminal.buffer.active
            .getLine(baseY + y)
            .translateToString(true)
            .trimEnd();
        expect(screen.frame()).toMatchObject({
          lines: Array.from({ length: ROWS }, (_, y) => row(y)),
          cursor: { x, y },
        });
      };
      for (const output of [FULL, ...steps, LOOK]) {
        if (output === LOOK) compare();
        else if (output === SHOW) while (!screen.prepareSnapshot());
        else {
          whole.write(output);
          for (let at = 0; at < output.length; at += read) screen.write(output.slice(at, at + read));
          expect(ours).toEqual(theirs);
        }
      }
      view.write(screen.serialize({ scrollback: true }));
      // The oldest line may have lost its first rows.
      expect(view.rows().slice(1).join('\n')).toBe(whole.rows().slice(1).join('\n'));
      screen.dispose();
    }),
    { seed: 1, numRuns: Number(process.env.RUNS ?? 25) },
  );
});

test('the lines of a flood come through a change of width', () => {
  const screen = new Screen(COLS, ROWS);
  onTestFinished(() => screen.dispose());
  const text = ' and more than one row of text';
  screen.write(FULL);
  screen.write(numbered(3000, text));
  screen.resize(80, 40);
  expect(screen.lines().slice(-3001).map(stripVTControlCharacters)).toEqual(
    `10099\r\n${numbered(3000, text)}`.split('\r\n').slice(0, -1),
  );
});

/** The numbers that begin the lines of a screen, where one does not follow the one before it. */
function breaksIn(screen: Screen): string[] {
  const numbers = screen.lines().flatMap((line) => /^\d+(?= )/.exec(line)?.map(Number) ?? []);
  return numbers.flatMap((n, at) => (at === 0 || n === numbers[at - 1] + 1 ? [] : `${numbers[at - 1]}, ${n}`));
}

/** A tab keeps these lines from being plain, so all of them are parsed. */
function writeParsed(screen: Screen, from: number, to: number, text = '') {
  for (let n = from; n < to; n++) screen.write(`${n} \t${text}\r\n`);
}

test.each([
  { change: 'narrower', count: 10_100, length: 25, cols: 12, rows: 15 },
  { change: 'wider', count: 500, length: 900, cols: 1000, rows: 180 },
])('a full scrollback has each line once when its terminal gets $change', ({ count, length, cols, rows }) => {
  const screen = new Screen(40, ROWS);
  onTestFinished(() => screen.dispose());
  writeParsed(screen, 0, count, 'x'.repeat(length));
  while (!screen.prepareSnapshot());
  screen.resize(cols, rows);
  screen.write('\x1b[H\x1b[2J');
  expect(breaksIn(screen)).toEqual([]);
  expect(screen.lines().length).toBeGreaterThan(count * 0.4);
});

test('lines that the scrollback has dropped do not come back when its terminal grows', () => {
  const screen = new Screen(COLS, ROWS);
  onTestFinished(() => screen.dispose());
  writeParsed(screen, 0, 9000);
  while (!screen.prepareSnapshot());
  writeParsed(screen, 9000, 20_000);
  screen.resize(COLS, 50);
  expect(breaksIn(screen)).toEqual([]);
});

test.each(['\x1b[3J', '\x1b[?3J', '\x1bc'])('%j erases the lines that have become text too', (erase) => {
  const screen = Screen.restore({ cols: COLS, rows: ROWS, title: '', ansi: '', scrollback: Array(600).fill('old') });
  onTestFinished(() => screen.dispose());
  screen.write(erase);
  expect(screen.lines().length).toBe(0);
});
