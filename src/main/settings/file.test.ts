import { lstatSync, mkdtempSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { News } from '../store/news.ts';
import { SettingsFile } from './file.ts';

const PATIENT = { timeout: 15_000 };

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'interlock-settings-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return { folder, path: join(folder, 'settings.jsonc') };
}

function follow(folder: string) {
  const file = new SettingsFile(folder, { platform: 'linux', profiles: ['shell'] }, new News());
  onTestFinished(() => file.close());
  return file;
}

const sized = (size: number) => `{"font": {"size": ${size}}}`;

test('a save is followed, be it in place, by rename, through a link, or after a deletion', PATIENT, async () => {
  const { folder, path } = scratch();
  const [file, other] = [follow(folder), join(folder, 'other')];
  const sizeBecomes = (size: number) => expect.poll(() => file.current.font.size, PATIENT).toBe(size);

  writeFileSync(path, sized(14));
  await sizeBecomes(14);
  writeFileSync(other, sized(15));
  renameSync(other, path);
  await sizeBecomes(15);
  rmSync(path);
  await sizeBecomes(13);
  writeFileSync(other, sized(16));
  symlinkSync(other, path);
  await sizeBecomes(16);
  writeFileSync(`${other}.new`, sized(17));
  renameSync(`${other}.new`, other);
  await sizeBecomes(17);

  file.set('theme', 'dark');
  expect(lstatSync(path).isSymbolicLink()).toBe(true);
  expect(readFileSync(other, 'utf8')).toContain('"theme": "dark"');
});

test('a mistake is reported and leaves the last good settings in force, at the next start too', PATIENT, async () => {
  const stderr = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => stderr.mockRestore());
  const { folder, path } = scratch();
  writeFileSync(path, sized(20));
  const file = follow(folder);

  const mistaken = '{\n"font": {"size": 21},\n"theme": "pink"}';
  writeFileSync(path, mistaken);
  await expect.poll(() => file.view.problems, PATIENT).toHaveLength(1);
  expect(stderr.mock.calls).toEqual([[expect.stringContaining(`${path}:3: theme`)]]);
  expect([file.current.font.size, follow(folder).current.font.size]).toEqual([20, 20]);
  expect(() => file.set('theme', 'dark')).toThrow('Mend the settings first');
  expect(readFileSync(path, 'utf8')).toBe(mistaken);
});

test('setting the theme changes nothing else in the file', () => {
  const { folder, path } = scratch();
  const file = follow(folder);
  const before = readFileSync(path, 'utf8');
  file.set('theme', 'light');
  expect(readFileSync(path, 'utf8')).toBe(before.replace('"theme": "system"', '"theme": "light"'));
  expect(file.current.theme).toBe('light');
});

test('a file with a byte order mark and CRLF reads like a clean one', () => {
  const { folder, path } = scratch();
  writeFileSync(path, '\uFEFF// Mine\r\n{\r\n"font": {"family": "Ünï"}\r\n}\r\n');
  expect(follow(folder).view).toMatchObject({ problems: [], settings: { font: { family: 'Ünï' } } });
});
