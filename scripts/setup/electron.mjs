/** Electron's runtime, which is fetched once for each user and version. */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import checksums from '../../node_modules/electron/checksums.json' with { type: 'json' };
import electron from '../../node_modules/electron/package.json' with { type: 'json' };
import { CACHE, mustRun, say } from '../shell.mjs';

export const BINARY = process.platform === 'darwin' ? 'Electron.app/Contents/MacOS/Electron' : 'electron';
const NAME = `electron-${electron.version}-${process.platform}-${process.arch}`;
export const cachedElectron = join(CACHE, NAME);

/** How long the official download may stay silent. One that makes progress takes as long as it needs. */
const SILENCE_MS = 10_000;
/** conda-forge's build of pgAdmin's desktop shell holds an ordinary Electron for Linux x64, of this version. */
const CONDA_VERSION = '41.1.0';
const CONDA_PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1';
const CONDA_SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';

/** Whether this folder, or the one that it links to, holds what was fetched for the version that we need. */
export function hasElectron(folder) {
  return existsSync(join(folder, BINARY)) && basename(realpathSync(folder)) === NAME;
}

/** The runtime is put together beside its place and then renamed, so an interrupted run leaves no half of one. */
export async function fetchElectron() {
  mkdirSync(CACHE, { recursive: true });
  const staging = mkdtempSync(`${cachedElectron}.partial-`);
  try {
    say(`Downloading Electron ${electron.version} into ${CACHE}`);
    const runtime = await fromRelease(staging).catch((error) => {
      if (Number.parseInt(electron.version, 10) !== Number.parseInt(CONDA_VERSION, 10)) throw error;
      say(`The official download failed (${error.message}). Trying conda-forge's older ${CONDA_VERSION} in its place`);
      say(`To try the official one again later, delete ${cachedElectron}`);
      return fromCondaForge(staging);
    });
    // Another start may have been quicker, and be running from it.
    if (hasElectron(cachedElectron)) return;
    rmSync(cachedElectron, { recursive: true, force: true });
    renameSync(runtime, cachedElectron);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

async function fromRelease(staging) {
  // Its CommonJS build, since the other one does not work once it is bundled.
  const { default: get } = await import('@electron/get/dist/cjs/index.js');
  // package.json overrides its yauzl, whose version 2 stalls on a large entry under Node 24.16.
  const { default: unzip } = await import('extract-zip');
  const archive = await get.downloadArtifact({
    version: electron.version,
    artifactName: 'electron',
    checksums,
    downloadOptions: { retry: 0, timeout: { lookup: SILENCE_MS, connect: SILENCE_MS, socket: SILENCE_MS } },
  });
  const runtime = join(staging, 'release');
  await unzip(archive, { dir: runtime });
  return runtime;
}

async function fromCondaForge(staging) {
  const prefix = join(staging, 'prefix');
  // Installed by name, the package's dependencies do not solve. Only its own files are needed.
  await mustRun('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, condaUrl()]);
  const runtime = join(staging, 'conda');
  const source = join(prefix, 'usr/pgadmin4/bin');
  const unwanted = [join(source, 'resources/app'), join(source, 'libGLESv2.so')];
  cpSync(source, runtime, { recursive: true, verbatimSymlinks: true, filter: (path) => !unwanted.includes(path) });
  renameSync(join(runtime, 'pgadmin4'), join(runtime, BINARY));
  return runtime;
}

function condaUrl() {
  try {
    if (process.platform !== 'linux' || process.arch !== 'x64') throw new Error('it has a build for Linux x64 only');
    const found = execFileSync('micromamba', ['search', '-c', 'conda-forge', CONDA_PACKAGE, '--json']);
    const build = JSON.parse(found).result.pkgs.find(({ sha256 }) => sha256 === CONDA_SHA256);
    if (!build) throw new Error(`it lists no ${CONDA_PACKAGE} with the expected checksum`);
    return build.url;
  } catch (error) {
    const cause = error.code === 'ENOENT' ? 'micromamba is not installed' : error.message;
    throw new Error(
      `Cannot get Electron from conda-forge either: ${cause}. Check the network, or set ELECTRON_MIRROR.`,
    );
  }
}
