import xterm from '@xterm/headless';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { countWidthsAsAgentsDo } from './character-widths.ts';
import { guardParser } from './parser-guards.ts';

const RUNS = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 200) };

/** Parses at once, so that what the parser throws is thrown here. */
function rowsAfter(...steps: (string | [number, number])[]) {
  const terminal = new xterm.Terminal({ cols: 4, rows: 3, scrollback: 2, allowProposedApi: true, logLevel: 'off' });
  countWidthsAsAgentsDo(terminal.unicode);
  guardParser(terminal, (error) => {
    throw error;
  });
  for (const step of steps) typeof step === 'string' ? terminal._core.writeSync(step) : terminal.resize(...step);
  const { active } = terminal.buffer;
  return Array.from({ length: terminal.rows }, (_, y) => active.getLine(active.baseY + y)?.translateToString(true));
}

test('erasing up to the last cell clears the screen', () => {
  expect(rowsAfter('one\r\ntwo\r\nsix\x1b[1J')).toEqual(['', '', '']);
});

test('output goes on after a fault in the parser, which is reported once', () => {
  const [terminal, failed] = [new xterm.Terminal({ allowProposedApi: true, logLevel: 'off' }), vi.fn()];
  guardParser(terminal, failed);
  terminal.parser.registerCsiHandler({ final: 'z' }, () => expect.unreachable());
  for (const output of ['a\x1b[z', 'b\x1b[z', 'c']) terminal._core.writeSync(output);
  expect([terminal.buffer.active.getLine(0).translateToString(true), failed.mock.calls.length]).toEqual(['abc', 1]);
});

test('a sequence that is too long is ignored, and the next one is heard', () => {
  const [terminal, heard] = [new xterm.Terminal({ allowProposedApi: true, logLevel: 'off' }), [] as string[]];
  guardParser(terminal);
  terminal.onTitleChange((title) => heard.push(title));
  terminal.parser.registerDcsHandler({ final: 'z' }, (payload) => heard.push(payload) > 0);
  for (const text of ['x'.repeat(300_000), 'short']) terminal._core.writeSync(`\x1b]0;${text}\x07\x1bPz${text}\x1b\\`);
  expect(heard).toEqual(['short', 'short']);
});

test('a count is obeyed up to the size of the screen', () => {
  expect(rowsAfter('x\x1b[2b')).toEqual(['xxx', '', '']);
  expect(rowsAfter('x\x1b[2147483647b')).toEqual(['xxxx', 'x', '']);
});

test('no sequence of escapes and resizes makes the parser throw or hang', { timeout: RUNS.numRuns * 500 }, () => {
  const count = fc.constantFrom('', '0', '1', '2', '3', '4', '6', '7', '45', '47', '1049', '2;3', '9;9', '2147483647');
  const csi = fc.tuple(
    fc.constantFrom('', '', '?'),
    count,
    fc.constantFrom(...'@ABCDEFGHIJKLMPSTXZ`abdefghlmnrsu', ' @', ' A', "'}", "'~", '!p'),
  );
  const step = fc.oneof(
    { weight: 6, arbitrary: csi.map((parts) => `\x1b[${parts.join('')}`) },
    {
      weight: 3,
      arbitrary: fc.constantFrom(...'x界\u0301🎉\r\n\b\t', 'xxxxx', ...[...'78DEMHc', '#8'].map((end) => `\x1b${end}`)),
    },
    { weight: 1, arbitrary: fc.tuple(fc.integer({ min: 2, max: 6 }), fc.integer({ min: 1, max: 4 })) },
  );
  const fills = (steps: (string | [number, number])[]) => !rowsAfter(...steps).includes(undefined);
  fc.assert(fc.property(fc.array(step, { maxLength: 300, size: 'max' }), fills), RUNS);
});
