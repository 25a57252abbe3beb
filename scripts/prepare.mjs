/** npm runs this before it packs the project or installs it from git, which both need the build and no Electron. */
import { buildIfStale } from './setup/build.mjs';
import { installPackages } from './setup/packages.mjs';
import { main } from './shell.mjs';

await main(async () => {
  await installPackages();
  await buildIfStale();
  return 0;
});
