import { expect, test } from 'vitest';
import { FakeClock } from '../../../test/support/fake-clock.ts';
import { Screen } from './screen.ts';
import { Terminal } from './terminal.ts';

const SIZE = { cols: 10, rows: 3 };
const [FULL_SCREEN, MAIN_SCREEN] = ['\x1b[?1049h', '\x1b[?1049l'];
/** Ten clusters, which a terminal would give twelve cells. */
const THAI = 'ทำทำ 1234567';

/** The rows after these pieces of output, on which a viewer and a restored screen must agree. */
function rowsAfter(pieces: string[], isWanted = true) {
  const [terminal, viewer] = [new Terminal(SIZE, new FakeClock()), new Screen(SIZE.cols, SIZE.rows)];
  terminal.on('output', (data) => viewer.write(data)).countClustersWhile(() => isWanted);
  for (const piece of pieces) terminal.print(piece);
  const { lines, cursor } = terminal.screen.frame();
  for (const other of [viewer, Screen.restore(terminal.screen.snapshot())])
    expect(other.frame()).toMatchObject({ lines, cursor });
  return lines;
}

test.each([THAI, 'क्षत्रिय 123456', 'கொண்டு 123456', '한국 👍🏽 12'])(
  'a full row of %s stays whole, wherever a read ends',
  (row) => {
    const drawn = [...`\x1b[1m${row}\x1b[0m\r\nnext`];
    for (let cut = 0; cut <= drawn.length; cut++)
      expect(rowsAfter([FULL_SCREEN + drawn.slice(0, cut).join(''), drawn.slice(cut).join('')])).toEqual([
        row,
        'next',
        '',
      ]);
  },
);

test('a longer row wraps, and loses nothing', () => {
  expect(rowsAfter([`${FULL_SCREEN}${THAI}; tail`])).toEqual([THAI, '; tail', '']);
});

test('the main screen, and any other program, count as terminals do', () => {
  const wrapped = ['ทำทำ 12345', '67', ''];
  expect(rowsAfter([FULL_SCREEN, MAIN_SCREEN + THAI])).toEqual(wrapped);
  expect(rowsAfter([FULL_SCREEN + THAI], false)).toEqual(wrapped);
});

test('a program that is recognised only on its full screen is counted so from then on', () => {
  const terminal = new Terminal(SIZE, new FakeClock());
  terminal.print(`${FULL_SCREEN}\x1b[`);
  terminal.countClustersWhile(() => true);
  for (const piece of ['1m', THAI]) terminal.print(piece);
  expect(terminal.screen.frame().lines).toEqual([THAI, '', '']);
});
