/** An installed Interlock, standing in for the core that tests otherwise run in their own process. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';

/** The launcher of the install under test, if there is one. */
export const INSTALLED = process.env.INTERLOCK_UNDER_TEST;

export async function startInstalled({ dataDir, env, window = false }) {
  const { ELECTRON_RUN_AS_NODE: _asNode, ...usersEnv } = env;
  const child = spawn(INSTALLED, [window ? 'open' : 'serve', '--data-dir', dataDir], {
    env: usersEnv,
    cwd: env.HOME,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exited = once(child, 'exit');
  await vi.waitUntil(() => child.exitCode !== null || existsSync(join(dataDir, 'gateway.json')), { timeout: 60_000 });
  return {
    async close() {
      child.kill();
      await exited;
    },
  };
}
