/** What a first start does on the user's own Node. It is tested here because the agents' Node is the newest at hand. */
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

test("a zip with an entry of several MB, as Electron's has, is unpacked", () => {
  const folder = mkdtempSync(join(tmpdir(), 'interlock-zip-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const content = randomBytes(5_000_000);
  writeFileSync(join(folder, 'large'), content);
  execFileSync('zip', ['-q', 'archive.zip', 'large'], { cwd: folder });

  expect(execFileSync('node', ['--version'], { encoding: 'utf8' })).toMatch(/^v(?:2[4-9]|[3-9]\d)\./);
  const script = "await (await import('extract-zip')).default(process.argv[1], { dir: process.argv[2] })";
  execFileSync('node', ['--input-type=module', '-e', script, join(folder, 'archive.zip'), join(folder, 'out')]);
  expect(readFileSync(join(folder, 'out/large')).equals(content)).toBe(true);
});
