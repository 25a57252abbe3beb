/** `npm start`: sets up what is missing, then opens the window, or serves where there can be none. */
import { setUp } from './setup/index.mjs';
import { inRoot, main, run, say } from './shell.mjs';

await main(async (args) => {
  await setUp();
  const launcher = inRoot('bin/interlock');
  if (process.platform === 'darwin' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY) {
    say('Opening Interlock');
    return run(launcher, ['open', ...args]);
  }
  say('There is no display, so Interlock runs without its window');
  return run(launcher, ['serve', '--first-steps', ...args]);
});
