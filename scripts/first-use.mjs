/** Prints where Electron is, once it has been fetched. An npm install's launcher runs this, bundled, on the user's Node. */
import { join } from 'node:path';
import { isOlder, OLDEST_NODE } from '../src/shared/release.ts';
import { installDebianPackages } from './setup/debian.mjs';
import { BINARY, cachedElectron, fetchElectron, hasElectron } from './setup/electron.mjs';
import { main } from './shell.mjs';

/** A server needs neither Electron nor its desktop libraries, if its own Node is new enough to run the core. */
function isServer({ DISPLAY, WAYLAND_DISPLAY }) {
  return process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY && !isOlder(process.versions.node, OLDEST_NODE);
}

await main(async () => {
  if (isServer(process.env) && !hasElectron(cachedElectron)) {
    console.log(process.execPath);
    return 0;
  }
  if (!hasElectron(cachedElectron)) {
    await installDebianPackages({ tests: false });
    await fetchElectron();
  }
  console.log(join(cachedElectron, BINARY));
  return 0;
});
