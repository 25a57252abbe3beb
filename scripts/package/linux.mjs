/** A tarball and a Debian package, made from electron-builder's unpacked app and put beside it. */
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { TO_RUN } from '../setup/debian.mjs';
import { inRoot, mustRun, say } from '../shell.mjs';

const { name, version, description, author, desktopName } = manifest;
const LAUNCHER = 'resources/app/bin/interlock';
const DEBIAN_ARCH = { x64: 'amd64', arm64: 'arm64' }[process.arch];

export async function writeTarball(unpacked) {
  const folder = `${name}-${version}-linux-${process.arch}`;
  const [tree, file] = ['', '.tar.gz'].map((ending) => join(dirname(unpacked), folder + ending));
  say(`Packing ${file}`);
  copy(unpacked, tree);
  link(`../${LAUNCHER}`, join(tree, 'bin', name));
  addDesktopEntry(join(tree, 'share'));
  await openToAll(tree);
  await mustRun('tar', ['--owner=0', '--group=0', '-czf', file, '-C', dirname(tree), folder]);
  rmSync(tree, { recursive: true });
  return file;
}

export async function writeDeb(unpacked) {
  const tree = join(dirname(unpacked), `${name}_${version}_${DEBIAN_ARCH}`);
  const file = `${tree}.deb`;
  say(`Packing ${file}`);
  copy(unpacked, join(tree, 'opt', name));
  link(`/opt/${name}/${LAUNCHER}`, join(tree, 'usr/bin', name));
  addDesktopEntry(join(tree, 'usr/share'));
  copy(inRoot('LICENSE'), join(tree, 'usr/share/doc', name, 'copyright'));
  const control = controlFile(tree);
  mkdirSync(join(tree, 'DEBIAN'));
  writeFileSync(join(tree, 'DEBIAN/control'), control);
  await openToAll(tree);
  // Chromium's sandbox needs this where users may not make namespaces, as on Ubuntu 24.04.
  chmodSync(join(tree, 'opt', name, 'chrome-sandbox'), 0o4755);
  await mustRun('dpkg-deb', ['--root-owner-group', '-Zgzip', '--build', tree, file]);
  rmSync(tree, { recursive: true });
  return file;
}

function controlFile(tree) {
  const fields = {
    Package: name,
    Version: version,
    Architecture: DEBIAN_ARCH,
    Maintainer: author,
    Section: 'devel',
    Priority: 'optional',
    'Installed-Size': Number.parseInt(execFileSync('du', ['-sk', tree], { encoding: 'utf8' }), 10),
    // On Ubuntu 24.04, the old name alone can bring in a stand-in for ALSA that Electron does not load with.
    Depends: TO_RUN.map((needed) => (needed === 'libasound2' ? 'libasound2t64 | libasound2' : needed)).join(', '),
    Recommends: 'git, openssh-client',
    Description: description,
  };
  return Object.entries(fields)
    .map(([field, value]) => `${field}: ${value}\n`)
    .join('');
}

function addDesktopEntry(share) {
  copy(inRoot('resources', desktopName), join(share, 'applications', desktopName));
  copy(inRoot('resources/icon.png'), join(share, `icons/hicolor/512x512/apps/${name}.png`));
  copy(inRoot('resources/icon.svg'), join(share, `icons/hicolor/scalable/apps/${name}.svg`));
}

/** Whatever the builder's umask, every user can read the app and only its owner can change it. */
function openToAll(tree) {
  return mustRun('chmod', ['-R', 'u+w,go+rX,go-w', tree]);
}

function copy(from, to) {
  cpSync(from, to, { recursive: true, verbatimSymlinks: true });
}

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}
