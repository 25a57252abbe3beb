/** `npm run bench`: each figure of docs/internals/performance.md beside its baseline. */
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { runWithAgents } from './real-agents.mjs';
import { CACHE, inRoot, main, say } from './shell.mjs';

/** The measures that need neither a build nor a display. */
const WINDOWLESS = ['flood', 'prompt', 'tracking', 'hooks', 'idle'];

/** Gives the folder that holds zellij, if it can be had. */
function installZellij() {
  const prefix = join(CACHE, 'zellij');
  if (!existsSync(join(prefix, 'bin/zellij'))) {
    say('Installing zellij to compare with');
    spawnSync('micromamba', ['create', '-q', '-y', '-p', prefix, '-c', 'conda-forge', 'zellij']);
  }
  return join(prefix, 'bin');
}

await main((args) => {
  const only = args.filter((_, index) => args[index - 1] === '--only');
  const window = only.length === 0 || only.some((name) => !WINDOWLESS.includes(name));
  return runWithAgents(['--expose-gc', inRoot('bench/main.ts'), ...args], { window, tools: [installZellij()] });
});
