/** `npm run test:agents`: the real agent CLIs against a scripted model, with no network but loopback. */
import { runWithAgents } from './real-agents.mjs';
import { inRoot, main } from './shell.mjs';

const VITEST = [inRoot('node_modules/vitest/vitest.mjs'), 'run', '--config', 'vitest.agents.config.ts'];

/** `MATRIX=1` adds the slow sweeps, `AGENTS=pi,qwen` leaves the other agents out, and `PICTURES=1` draws pictures in place of the tests. */
const variables = ['MATRIX', 'AGENTS', 'PICTURES'].map((name) => `${name}=${process.env[name] ?? ''}`);

await main((args) => runWithAgents([...VITEST, ...args], { window: true, variables }));
