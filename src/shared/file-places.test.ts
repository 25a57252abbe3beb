import { expect, test } from 'vitest';
import { mentionsIn } from './file-places.ts';

test.each([
  ['src/a.c:12:5: error: expected ;', 'src/a.c', 12, 5, 'src/a.c:12:5'],
  ['src/a.c:12:int main() {', 'src/a.c', 12, 1, 'src/a.c:12'],
  ['  --> src/main.rs:2:18', 'src/main.rs', 2, 18, 'src/main.rs:2:18'],
  ['src/a.ts(7,21): error TS2322', 'src/a.ts', 7, 21, 'src/a.ts(7,21)'],
  ['[ERROR] /p/A.java:[7,21] cannot find symbol', '/p/A.java', 7, 21, '/p/A.java:[7,21]'],
  ['    at run (/srv/a.js:3:9)', '/srv/a.js', 3, 9, '/srv/a.js:3:9'],
  ['    at file:///my%20n%C3%A9/a.js:3:9', '/my né/a.js', 3, 9, 'file:///my%20n%C3%A9/a.js:3:9'],
  ['  File "/my app/a.py", line 4, in <module>', '/my app/a.py', 4, 1, '/my app/a.py", line 4'],
  ['./run.sh: line 9: x: not found', './run.sh', 9, 1, './run.sh: line 9'],
  ['Died at lib/A.pm line 3.', 'lib/A.pm', 3, 1, 'lib/A.pm line 3'],
  ['Error in /w/a.php on line 8', '/w/a.php', 8, 1, '/w/a.php on line 8'],
  ['See `app/(shop)/[id]/page.tsx:10-20`.', 'app/(shop)/[id]/page.tsx', 10, 1, 'app/(shop)/[id]/page.tsx:10-20'],
  ['● Look at ~/a.ts#L12C3', '~/a.ts', 12, 3, '~/a.ts#L12C3'],
  ['错误：文档/说明.md:0', '文档/说明.md', 1, 1, '文档/说明.md:0'],
])('%s', (text, path, line, column, covered) => {
  const mention = mentionsIn(text)
    .flat()
    .find((reading) => reading.path === path);
  expect(mention).toMatchObject({ line, column });
  expect(text.slice(mention?.start, mention?.end)).toBe(covered);
});

test("an address's host is not taken for a folder", () => {
  expect(
    mentionsIn('http://etc/hosts:80')
      .flat()
      .map(({ path }) => path),
  ).toEqual(['http://etc/hosts']);
});
