/** Prints where Electron is, once it has been fetched. An npm install's launcher runs this, bundled, on the user's Node. */
import { join } from 'node:path';
import { installDebianPackages } from './setup/debian.mjs';
import { BINARY, cachedElectron, fetchElectron, hasElectron } from './setup/electron.mjs';
import { main } from './shell.mjs';

await main(async () => {
  if (!hasElectron(cachedElectron)) {
    await installDebianPackages({ tests: false });
    await fetchElectron();
  }
  console.log(join(cachedElectron, BINARY));
  return 0;
});
