/** `npm run screens`: captures labelled screens from the real agent CLIs, and reports the rules that no longer hold. */
import { newestVersion, PACKAGES } from './agent-releases.mjs';
import { runWithAgents } from './real-agents.mjs';
import { inRoot, main } from './shell.mjs';

/** Agents draw their folder, wrapped and cut short, so it is one that tells nothing about this machine. */
const HOMES = '/var/tmp';

await main((args) => {
  const renewed = args.includes('--latest') ? Object.keys(PACKAGES) : [];
  const versions = Object.fromEntries(renewed.map((agent) => [agent, newestVersion(agent)]));
  return runWithAgents([inRoot('test/screens/main.ts'), ...args], { versions, homes: HOMES });
});
