/** Brings a checkout to where it runs, doing only what is missing. It needs Node 20 and no packages. */
import { buildIfStale } from './setup/build.mjs';
import { installDebianPackages } from './setup/debian.mjs';
import { installElectron } from './setup/electron.mjs';
import { installPackages } from './setup/packages.mjs';

/** Gives the path of the Electron binary. `tests` adds what only the tests need. */
export async function setUp({ tests = false, build = true } = {}) {
  if (process.platform === 'win32') throw new Error('Interlock runs on Linux and macOS. On Windows, use WSL.');
  await installPackages();
  await installDebianPackages({ tests });
  const electron = await installElectron();
  if (build) await buildIfStale();
  return electron;
}
