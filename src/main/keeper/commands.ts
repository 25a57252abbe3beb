/** How to run Interlock's own programs, from a build or, as the tests do, from the source. */
import { join } from 'node:path';

const isBuilt = !import.meta.filename.endsWith('.ts');

/** The command line of this version. */
export const CLI = commandFor(isBuilt ? 'cli.js' : '../../cli/index.ts');
export const KEEPER = commandFor(isBuilt ? 'keeper.js' : 'main.ts');

function commandFor(script: string): string[] {
  return [process.execPath, '--no-warnings', join(import.meta.dirname, script)];
}
