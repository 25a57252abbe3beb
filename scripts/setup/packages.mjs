import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { inRoot, mustRun, QUIET_NPM, say } from '../shell.mjs';

export async function installPackages() {
  if (!matchesLockfile()) {
    say('Installing npm packages');
    // No package needs its install script. When npm installs us globally from git, it passes `global` down to here.
    await mustRun('npm', ['ci', '--include=dev', '--ignore-scripts', '--global=false', ...QUIET_NPM]);
  }
  // On macOS node-pty starts every program through this file, which some of its releases ship without the mode.
  const spawnHelper = inRoot('node_modules/node-pty/prebuilds', `${process.platform}-${process.arch}`, 'spawn-helper');
  if (existsSync(spawnHelper)) chmodSync(spawnHelper, 0o755);
}

/** npm records what it installed in a lockfile of its own. Optional packages may be for other platforms. */
function matchesLockfile() {
  const record = inRoot('node_modules/.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(inRoot('package-lock.json'))).every(
    ([path, { version, optional }]) =>
      path === '' || (installed[path] ? installed[path].version === version : optional),
  );
}

function packagesIn(lockfile) {
  return JSON.parse(readFileSync(lockfile, 'utf8')).packages;
}
