/** npm runs this before it packs the project or installs it from git, which both need the build and no Electron. */
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buildIfStale } from './setup/build.mjs';
import { installPackages } from './setup/packages.mjs';
import { main, ROOT } from './shell.mjs';

/**
 * For `npm install -g GIT_URL`, npm runs a second `npm install` in a temporary clone, and by mistake makes that one
 * global too. It replaces the install's folder with a link to the clone, which is then deleted. This puts a folder back.
 * What was in it is lost, which is why package.json bundles its dependencies.
 */
function undoLinkToClone({ _PACOTE_NO_PREPARE_: inClone, npm_config_global_prefix: prefix, npm_package_name: name }) {
  if (!inClone || !prefix) return;
  const folder = join(prefix, 'lib/node_modules', name);
  if (!existsSync(folder) || realpathSync(folder) !== realpathSync(ROOT)) return;
  unlinkSync(folder);
  mkdirSync(folder);
}

await main(async () => {
  undoLinkToClone(process.env);
  await installPackages();
  await buildIfStale();
  return 0;
});
