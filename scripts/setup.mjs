/** `npm run setup`: all that the app and its tests need, without running either. */
import { setUp } from './setup/index.mjs';
import { main } from './shell.mjs';

await main(async () => {
  await setUp({ tests: true });
  return 0;
});
