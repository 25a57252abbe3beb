/** The output that a flood consists of. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const WORDS = 'compiling module src/main/terminal/screen.ts warning unused import finished in 0.42s target'.split(' ');

/** Writes lines like a build's log, some 75 columns with three changes of colour each, and gives the file's path. */
export function writeFloodFile(folder: string, megabytes: number): string {
  const lines = Array.from({ length: 1000 }, (_, n) => {
    const words = [...WORDS.slice(n % 5), ...WORDS].slice(0, 7).join(' ');
    return `\x1b[${31 + (n % 6)}m${String(n).padStart(6)}\x1b[0m ${words} \x1b[1;38;5;${n % 256}m✓ passed\x1b[0m\n`;
  });
  const block = lines.join('');
  const file = join(folder, 'flood.txt');
  writeFileSync(file, block.repeat(Math.round((megabytes * 2 ** 20) / Buffer.byteLength(block))));
  return file;
}
