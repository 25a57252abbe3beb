/** Brings a checkout to where it runs, doing only what is missing. It needs Node 20 and no packages. */
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { inRoot } from '../shell.mjs';
import { buildIfStale } from './build.mjs';
import { installDebianPackages } from './debian.mjs';
import { installPackages } from './packages.mjs';

/** Gives the path of the Electron binary. `tests` adds what only the tests need. */
export async function setUp({ tests = false, build = true } = {}) {
  if (process.platform === 'win32') throw new Error('Interlock runs on Linux and macOS. On Windows, use WSL.');
  await installPackages();
  await installDebianPackages({ tests });
  const electron = await linkElectron();
  if (build) await buildIfStale();
  return electron;
}

/** The launcher finds a checkout's Electron through this link, without asking Node. */
async function linkElectron() {
  // This module needs the packages, which are only there by now.
  const { BINARY, cachedElectron, fetchElectron, hasElectron } = await import('./electron.mjs');
  const link = inRoot('.runtime/electron');
  if (!hasElectron(link)) {
    if (!hasElectron(cachedElectron)) await fetchElectron();
    mkdirSync(inRoot('.runtime'), { recursive: true });
    rmSync(link, { recursive: true, force: true });
    symlinkSync(cachedElectron, link);
  }
  return inRoot('.runtime/electron', BINARY);
}
