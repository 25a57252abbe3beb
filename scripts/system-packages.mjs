/** Installs the system packages that the app and its tests need, and nothing else, so that it can be run with sudo. */
import { installDebianPackages } from './setup/debian.mjs';
import { main } from './shell.mjs';

await main(async () => {
  await installDebianPackages({ tests: true });
  return 0;
});
