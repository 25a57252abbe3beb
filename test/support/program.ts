import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** A command that runs a shell script, whatever flags a profile adds to it. */
export function program(folder: string, script: string) {
  const file = join(folder, `${randomUUID()}.sh`);
  writeFileSync(file, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return [file];
}
