/** Holds every source file to the import order. Tests may import what they like. */
import { readdirSync, readFileSync } from 'node:fs';
import { violations } from './import-order.mjs';
import { inRoot } from './shell.mjs';

const files = readdirSync(inRoot('src'), { recursive: true })
  .filter((path) => /(?<!\.test)\.tsx?$/.test(path))
  .map((path) => `src/${path}`);
const found = files.flatMap((file) => violations(file, readFileSync(inRoot(file), 'utf8')));

console.log(found.join('\n') || `The imports of ${files.length} files are in order.`);
process.exitCode = found.length > 0 ? 1 : 0;
