import { expect, onTestFinished, test } from 'vitest';
import { FakeClock } from '../../../test/support/fake-clock.ts';
import { Screen } from './screen.ts';
import { Terminal } from './terminal.ts';

const SIZE = { cols: 10, rows: 4 };
/** Ten cells to the program, and twelve to the terminal. */
const OVERRUN = '\x1b[1mทำทำ\x1b[0m 1234567';

/** The rows after these pieces of output, on which a viewer must agree. Null stands for the program's exit. */
function rowsAfter(...pieces: (string | null)[]) {
  const [terminal, viewer] = [new Terminal(SIZE, new FakeClock()), new Screen(SIZE.cols, SIZE.rows)];
  onTestFinished(() => terminal.close());
  terminal.on('output', (data) => viewer.write(data)).clipRowsWhile(() => true);
  for (const piece of pieces) {
    if (piece === null) terminal.clipRowsWhile(() => false);
    else terminal.print(piece);
  }
  const { lines } = terminal.screen.frame();
  expect(viewer.frame().lines).toEqual(lines);
  viewer.dispose();
  return lines;
}

test('a mismeasured row moves no other, and others still wrap, wherever a read ends', () => {
  const output = `top\r\n${OVERRUN}\r\nabcdefghijkl`;
  for (let cut = 0; cut <= output.length; cut++)
    expect(rowsAfter(output.slice(0, cut), output.slice(cut)), `${cut}`).toEqual([
      'top',
      'ทำทำ 12347',
      'abcdefghij',
      'kl',
    ]);
});

test('wrapping is back at the end of the repaint', () => {
  expect(rowsAfter(`\x1b[?2026h${OVERRUN}\x1b[?2026l\x1b[2Habcdefghijkl`).slice(1, 3)).toEqual(['abcdefghij', 'kl']);
});

test('the next program wraps as usual, though the last went in the middle of a row', () => {
  expect(rowsAfter('ทำ', null, `\r\n${OVERRUN}`)).toEqual(['ทำ', 'ทำทำ 12345', '67', '']);
});

test('a title that comes in two reads stays off the screen', () => {
  expect(rowsAfter('\x1b]0;a ', 'ทำ\x07text')[0]).toBe('text');
});
