import { expect, test } from 'vitest';
import { FakeClock } from '../../../test/support/fake-clock.ts';
import { Screen } from './screen.ts';
import { Terminal } from './terminal.ts';

const SIZE = { cols: 10, rows: 4 };
const FULL_SCREEN = '\x1b[?1049h';
/** Ten cells to the program, and twelve to the terminal. */
const OVERRUN = '\x1b[1mทำทำ 1234567\x1b[0m';
const [CUT, LONG, WRAPPED] = ['ทำทำ 12347', 'abcdefghijkl', ['abcdefghij', 'kl']] as const;
const [EXIT, NEW_CORE] = [Symbol(), Symbol()];

/** The rows after these pieces of output, on which a viewer must agree. */
function rowsAfter(...steps: (string | symbol)[]) {
  const viewer = new Screen(SIZE.cols, SIZE.rows);
  let isRunning = true;
  const open = (screen?: Screen) => {
    const opened = new Terminal(SIZE, new FakeClock(), screen);
    opened.on('output', (data) => viewer.write(data)).clipRowsWhile(() => isRunning);
    return opened;
  };
  let terminal = open();
  for (const step of steps) {
    if (typeof step === 'string') terminal.print(step);
    if (step === EXIT) isRunning = false;
    if (step === NEW_CORE) terminal = open(Screen.restore(terminal.screen.snapshot()));
  }
  const { lines } = terminal.screen.frame();
  expect(viewer.frame().lines).toEqual(lines);
  return lines;
}

test.each([
  ['a mismeasured row moves no other', `top\r\n${OVERRUN}\r\n${LONG}`, ['top', CUT, ...WRAPPED]],
  ['wrapping is back when the repaint ends', `\x1b[?2026h${OVERRUN}\x1b[?2026l\x1b[2H${LONG}`, [CUT, ...WRAPPED, '']],
  ['wrapping is back on the main screen', `${OVERRUN}\x1b[?1049l${LONG}`, [...WRAPPED, '', '']],
  ['a title changes nothing', `\x1b]0;ทำ\nhidden\x07\x1b]0;ทำ\x1b\\${LONG}`, [...WRAPPED, '', '']],
  ['an accent changes nothing', `${LONG.replace('l', 'l\u0301')}`, ['abcdefghij', 'kl\u0301', '', '']],
])('%s, wherever a read ends', (_, drawn, rows) => {
  const output = FULL_SCREEN + drawn;
  for (let cut = 0; cut <= output.length; cut++)
    expect(rowsAfter(output.slice(0, cut), output.slice(cut)), `${cut}`).toEqual(rows);
});

test('what the program prints on the main screen wraps', () => {
  expect(rowsAfter(OVERRUN)).toEqual(['ทำทำ 12345', '67', '', '']);
});

test('the next program wraps as usual, though the last went in the middle of a row', () => {
  expect(rowsAfter(`${FULL_SCREEN}ทำ`, EXIT, `\x1b[2H${OVERRUN}`)).toEqual(['ทำ', 'ทำทำ 12345', '67', '']);
});

test('a new core ends the row that the last one began', () => {
  expect(rowsAfter(`${FULL_SCREEN}ทำ`, NEW_CORE, `\r\n${LONG}`)).toEqual(['ทำ', ...WRAPPED, '']);
});
