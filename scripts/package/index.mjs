/** Packs the build together with the Electron that it was tested on. */
import { realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setUp } from '../setup/index.mjs';
import { inRoot, ROOT } from '../shell.mjs';
import { writeDeb, writeTarball } from './linux.mjs';

const DIST = inRoot('dist');

const CONFIG = {
  appId: 'app.interlock.desktop',
  artifactName: `interlock-\${version}-\${os}-\${arch}.\${ext}`,
  directories: { output: DIST },
  icon: 'resources/icon.png',
  files: [
    'bin',
    'out',
    'resources',
    'LICENSE',
    '!node_modules/node-pty/{deps,src,scripts,third_party}',
    `!node_modules/node-pty/prebuilds/!(${process.platform}-${process.arch})`,
  ],
  // Shells and agents run the launcher and the scripts in `resources`, so these must be real files.
  asar: false,
  // node-pty's prebuilt binaries load in Electron as they are.
  npmRebuild: false,
  // electron-builder downloads tools of its own for Linux archives, so the system's make those.
  linux: { target: 'dir', executableName: 'interlock-desktop', category: 'Development' },
  // Signed ad hoc, which Apple's processors need, and not notarised.
  mac: { target: 'dmg', category: 'public.app-category.developer-tools', identity: '-', hardenedRuntime: false },
};

/** Gives the paths of the files to hand out. */
export async function packageApp() {
  await setUp();
  rmSync(DIST, { recursive: true, force: true });
  const { build } = await import('electron-builder');
  let unpacked;
  const artifacts = await build({
    projectDir: ROOT,
    publish: 'never',
    config: {
      ...CONFIG,
      electronDist: realpathSync(inRoot('.runtime/electron')),
      afterPack: ({ appOutDir, packager }) => {
        unpacked = appOutDir;
        // Electron's welcome screen, which electron-builder only removes from an Electron that it fetched itself.
        rmSync(join(packager.getResourcesDir(appOutDir), 'default_app.asar'), { force: true });
      },
    },
  });
  return process.platform === 'linux' ? [await writeTarball(unpacked), await writeDeb(unpacked)] : artifacts;
}
