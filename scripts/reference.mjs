/** `npm run reference`: rewrites docs/reference from the schemas. The sources are TypeScript, so Electron's Node runs them. */
import { setUp } from './setup/index.mjs';
import { inRoot, main, run } from './shell.mjs';

await main(async () =>
  run(await setUp({ build: false }), ['--no-warnings', inRoot('scripts/reference/write.ts')], {
    ELECTRON_RUN_AS_NODE: '1',
  }),
);
