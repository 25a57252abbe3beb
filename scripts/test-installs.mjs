/**
 * `npm run test:installs`: installs Interlock in each way, outside the checkout, and tests what was installed.
 * An argument names one of the ways, or is the path of an `interlock` that is installed already.
 */
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageApp } from './package/index.mjs';
import { runWithAgents } from './real-agents.mjs';
import { inRoot, main, mustRun, QUIET_NPM, ROOT, say } from './shell.mjs';

const VITEST = [inRoot('node_modules/vitest/vitest.mjs'), 'run', '--config', 'vitest.installs.config.ts'];

let packages;
async function packageEndingIn(ending) {
  packages ??= await packageApp();
  return packages.find((file) => file.endsWith(ending));
}

async function npmInstall(source, prefix) {
  await mustRun('npm', ['install', '--global', '--prefix', prefix, ...QUIET_NPM, source]);
  return join(prefix, 'bin/interlock');
}

/** Each installs into an empty folder, and gives the launcher's path. */
const WAYS = {
  async npm(folder) {
    await mustRun('npm', ['pack', ...QUIET_NPM, '--pack-destination', folder]);
    return npmInstall(join(folder, readdirSync(folder)[0]), folder);
  },
  // This one installs the last commit.
  git: (folder) => npmInstall(`git+${pathToFileURL(ROOT)}`, folder),
  async tarball(folder) {
    await mustRun('tar', ['-xzf', await packageEndingIn('.tar.gz'), '-C', folder, '--strip-components=1']);
    return join(folder, 'bin/interlock');
  },
  // Unpacked only, to leave the system as it is.
  async deb(folder) {
    await mustRun('dpkg-deb', ['--extract', await packageEndingIn('.deb'), folder]);
    return join(folder, 'opt/interlock/resources/app/bin/interlock');
  },
};

/** These end in the same files as the way before them, so they skip the byte-exact regression. */
const TWINS = ['git', 'deb'];

async function test(way, scratch, files) {
  say(`Testing the install: ${way}`);
  const folder = mkdtempSync(join(scratch, 'install '));
  const launcher = WAYS[way] ? await WAYS[way](folder) : resolve(way);
  // A first use on a desktop may fetch Electron, and the tests have no network.
  const cache = join(scratch, 'cache');
  mkdirSync(cache, { recursive: true });
  await mustRun(launcher, ['--version'], { XDG_CACHE_HOME: cache, INTERLOCK_ELECTRON: undefined, DISPLAY: ':0' });
  const variables = [`INTERLOCK_UNDER_TEST=${launcher}`, `XDG_CACHE_HOME=${cache}`];
  return runWithAgents([...VITEST, ...files], { window: true, variables });
}

await main(async (ways) => {
  const scratch = mkdtempSync(join(tmpdir(), 'interlock-installs-'));
  try {
    for (const way of ways.length > 0 ? ways : Object.keys(WAYS)) {
      const status = await test(way, scratch, ways.length === 0 && TWINS.includes(way) ? ['test/installs'] : []);
      if (status !== 0) return status;
    }
    return 0;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
});
