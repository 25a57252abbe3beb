/** `npm test`, `test:unit` and `test:e2e`. Arguments go to Playwright when one names `e2e/`, and otherwise to Vitest. */
import { setUp } from './setup/index.mjs';
import { inRoot, main, run } from './shell.mjs';

/** Vitest runs the sources on Electron's Node, the runtime that ships, and needs no build. */
function unit(electron, args) {
  return run(electron, [inRoot('node_modules/vitest/vitest.mjs'), 'run', ...args], {
    ELECTRON_RUN_AS_NODE: '1',
    NODE_NO_WARNINGS: '1',
    // Compiling is half the start of each program that a test runs from its source.
    NODE_COMPILE_CACHE: inRoot('node_modules/.cache/node'),
  });
}

/** On Linux each worker starts an X display of its own, which Electron would pass over for the user's Wayland. */
function e2e(electron, args) {
  return run(process.execPath, [inRoot('node_modules/@playwright/test/cli.js'), 'test', ...args], {
    ELECTRON_PATH: electron,
    WAYLAND_DISPLAY: undefined,
    XDG_SESSION_TYPE: undefined,
  });
}

function halvesFor(suite, args) {
  if (suite !== 'all') return [{ unit, e2e }[suite]];
  if (args.length === 0) return [unit, e2e];
  return args.some((arg) => /(^|\/)e2e(\/|$)/.test(arg)) ? [e2e] : [unit];
}

await main(async ([suite, ...args]) => {
  const halves = halvesFor(suite, args);
  const electron = await setUp({ tests: true, build: halves.includes(e2e) });
  for (const half of halves) {
    const status = await half(electron, args);
    if (status !== 0) return status;
  }
  return 0;
});
