/** `npm run package`: the desktop app for this system and processor, in `dist`. */
import { packageApp } from './package/index.mjs';
import { main } from './shell.mjs';

await main(async () => {
  for (const file of await packageApp()) console.log(file);
  return 0;
});
