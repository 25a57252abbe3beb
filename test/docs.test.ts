import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '..');
const PAGES = globSync(['*.md', 'docs/**/*.md'], { cwd: ROOT }).map((page) => join(ROOT, page));

const textOf = (page: string) => readFileSync(page, 'utf8').replace(/^```[\s\S]*?^```/gm, '');

/** As GitHub names them. */
const anchorsOf = (page: string) =>
  Array.from(textOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

test('every link in the docs leads to a file, and to a heading in it', () => {
  const broken = PAGES.flatMap((page) =>
    Array.from(textOf(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]+))?\)/g)).flatMap(([link, path, anchor]) => {
      const target = path ? resolve(dirname(page), path) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('the example of a declared agent is the file that is tested', () => {
  const example = readFileSync(join(ROOT, 'resources/agents/cn.yaml'), 'utf8').replace(/^#.*\n/gm, '');
  expect(readFileSync(join(ROOT, 'docs/declaring.md'), 'utf8')).toContain(example);
});
