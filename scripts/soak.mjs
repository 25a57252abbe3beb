/** `npm run soak`: the race soak, on the real agent CLIs. */
import { runWithAgents } from './real-agents.mjs';
import { inRoot, main } from './shell.mjs';

await main((args) => runWithAgents([inRoot('bench/soak/main.ts'), ...args]));
