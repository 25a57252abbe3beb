/** The native modules for every system that Interlock can be installed on through ssh, in out/prebuilds. */
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, inRoot, mustRun, QUIET_NPM, say } from '../shell.mjs';

const PLATFORMS = ['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64'];

export async function gatherPrebuilds() {
  const archives = await fetchKoffi();
  rmSync(inRoot('out/prebuilds'), { recursive: true, force: true });
  for (const [index, platform] of PLATFORMS.entries()) {
    const [koffi, pty] = ['koffi', 'node-pty'].map((name) => inRoot('out/prebuilds', `${name}-${platform}`));
    mkdirSync(koffi, { recursive: true });
    // node-pty has no build for musl, so koffi's would be of no use.
    await mustRun('tar', ['-xzof', archives[index], '-C', koffi, '--strip-components=1', '--exclude=musl_*']);
    cpSync(inRoot('node_modules/node-pty/prebuilds', platform), pty, { recursive: true });
    if (existsSync(join(pty, 'spawn-helper'))) chmodSync(join(pty, 'spawn-helper'), 0o755);
  }
}

/** npm installs only this system's koffi. The others are packed by hand, and must match the lockfile. */
async function fetchKoffi() {
  const { packages } = JSON.parse(readFileSync(inRoot('package-lock.json'), 'utf8'));
  const wanted = PLATFORMS.map((platform) => {
    const { version, integrity } = packages[`node_modules/@koromix/koffi-${platform}`];
    const file = join(CACHE, `koromix-koffi-${platform}-${version}.tgz`);
    const isSound = () =>
      existsSync(file) && `sha512-${createHash('sha512').update(readFileSync(file)).digest('base64')}` === integrity;
    return { spec: `@koromix/koffi-${platform}@${version}`, file, isSound };
  });
  const missing = wanted.filter(({ isSound }) => !isSound()).map(({ spec }) => spec);
  if (missing.length > 0) {
    say('Fetching native modules for other systems');
    mkdirSync(CACHE, { recursive: true });
    await mustRun('npm', ['pack', ...missing, '--pack-destination', CACHE, '--dry-run=false', ...QUIET_NPM]);
  }
  const unsound = wanted.find(({ isSound }) => !isSound());
  if (unsound) throw new Error(`${unsound.file} does not match package-lock.json.`);
  return wanted.map(({ file }) => file);
}
