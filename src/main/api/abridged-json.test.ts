import { expect, test } from 'vitest';
import { Abridger } from './abridged-json.ts';

const MARK = /… \[Interlock left out the rest: [0-9a-f]{32}\]$/;

function abridged(json: string, chunkBytes = 65_536) {
  const [abridger, bytes] = [new Abridger(), Buffer.from(json)];
  for (let at = 0; at < bytes.length; at += chunkBytes) abridger.write(bytes.subarray(at, at + chunkBytes));
  return abridger.parse();
}

test('what is of an ordinary size stays whole, wherever the chunks end', () => {
  const value = { 'a"],': ['\\', '"', '\u0001é語🙂', {}, [[], -1.5e-9, null]], '': { b: true } };
  for (const size of [1, 2, 3, 7]) expect(abridged(JSON.stringify(value, null, 1), size)).toEqual(value);
});

test('the longest prompt stays whole, even with every character escaped', () => {
  expect(abridged(`{"prompt":"${'\\u0041'.repeat(2 ** 20)}"}`).prompt === 'A'.repeat(2 ** 20)).toBe(true);
});

test.each(['x', '\\', '"', '\u0001', '語', '🙂'])('a long run of %j is cut between characters', (letter) => {
  const content = `a${letter.repeat(300_000)}`;
  const { input, id } = abridged(JSON.stringify({ input: { content, path: 'a.ts' }, id: 7 }), 999);
  expect([input.path, id, MARK.test(input.content)]).toEqual(['a.ts', 7, true]);
  expect(content.startsWith(input.content.replace(MARK, ''))).toBe(true);
});

test('texts are abridged alike only if they are alike', () => {
  const ending = (last: string, size: number) =>
    abridged(JSON.stringify({ input: ['x'.repeat(300_000) + last] }), size).input[0].slice(-40);
  expect(ending('a', 1000)).toBe(ending('a', 4096));
  expect(ending('a', 1000)).not.toBe(ending('b', 1000));
});

test('a long list or object ends in the mark, and the fields after it stay', () => {
  const lines = Array.from({ length: 50_000 }, (_, index) => [`"]},${index}`]);
  const byName = Object.fromEntries(lines.slice(0, 100).entries());
  const { input, name } = abridged(JSON.stringify({ input: { lines, byName, path: 'a.ts' }, name: 'Stop' }));
  expect(input.lines.length).toBeLessThan(50_000);
  expect([input.lines[0], input.lines.at(-1)]).toEqual([lines[0], '[Interlock left out the rest]']);
  expect([Object.keys(input.byName).at(-1), input.path, name]).toEqual([input.lines.at(-1), 'a.ts', 'Stop']);
});

test('what is not JSON, or cannot be made small, is not read', () => {
  expect(() => abridged(`{"a":["${'x'.repeat(300_000)}`)).toThrow(SyntaxError);
  expect(() => abridged('['.repeat(500_000) + ']'.repeat(500_000))).toThrow('too many parts');
});
