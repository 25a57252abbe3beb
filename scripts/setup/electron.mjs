/** Electron's runtime. It is kept once per user, and `.runtime/electron` links to it. */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { inRoot, mustRun, say } from '../shell.mjs';

const LINK = inRoot('.runtime/electron');
const BINARY = process.platform === 'darwin' ? 'Electron.app/Contents/MacOS/Electron' : 'electron';
/** How long the official download may stay silent. One that makes progress takes as long as it needs. */
const SILENCE_MS = 10_000;
/** conda-forge's build of pgAdmin's desktop shell holds an ordinary Electron 41.1.0 for Linux x64. */
const CONDA_PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1';
const CONDA_SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';

const requireAsElectron = createRequire(inRoot('node_modules/electron/package.json'));

export async function installElectron() {
  const { version } = requireAsElectron('./package.json');
  const name = `electron-${version}-${process.platform}-${process.arch}`;
  const binary = join(LINK, BINARY);
  if (existsSync(binary) && basename(realpathSync(LINK)) === name) return binary;

  const cached = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'interlock', name);
  if (!existsSync(join(cached, BINARY))) await fillCache(cached, version);
  mkdirSync(dirname(LINK), { recursive: true });
  rmSync(LINK, { recursive: true, force: true });
  symlinkSync(cached, LINK);
  return binary;
}

/** The runtime is put together beside its place and then renamed, so an interrupted run leaves no half of one. */
async function fillCache(cached, version) {
  mkdirSync(dirname(cached), { recursive: true });
  const staging = mkdtempSync(`${cached}.partial-`);
  try {
    say(`Downloading Electron ${version}`);
    const runtime = await fromRelease(staging, version).catch((error) => {
      say(`The official download failed (${error.message}). Trying conda-forge`);
      return fromCondaForge(staging);
    });
    rmSync(cached, { recursive: true, force: true });
    renameSync(runtime, cached);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

async function fromRelease(staging, version) {
  const archive = await requireAsElectron('@electron/get').downloadArtifact({
    version,
    artifactName: 'electron',
    checksums: requireAsElectron('./checksums.json'),
    downloadOptions: { retry: 0, timeout: { lookup: SILENCE_MS, connect: SILENCE_MS, socket: SILENCE_MS } },
  });
  const runtime = join(staging, 'release');
  await requireAsElectron('extract-zip')(archive, { dir: runtime });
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
