/** `npm run try-release`: takes releases of the real agents through an ordinary day and the race, and says what broke. */
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PACKAGES, releaseFolder } from './agent-releases.mjs';
import { runWithAgents } from './real-agents.mjs';
import { parseRequest, USAGE } from './releases/choose.mjs';
import { describeTrial, hasPassed, stepsIn, summarise } from './releases/report.mjs';
import { inRoot, main, say } from './shell.mjs';

const VITEST = [inRoot('node_modules/vitest/vitest.mjs'), 'run', '--config', 'vitest.releases.config.ts'];
/** A higher exit status says that a signal ended the run, as Ctrl+C does. */
const SIGNALLED = 128;

/** Gives the release with its `steps`, and with a `problem` if they could not be run. */
async function tryRelease({ agent, version }, { keep }) {
  const folder = releaseFolder(agent, version);
  const stays = keep || existsSync(folder) || version === PACKAGES[agent].pinned;
  const scratch = mkdtempSync(join(tmpdir(), 'interlock-release-'));
  const results = join(scratch, 'results.json');
  say(`Trying ${agent} ${version}`);
  try {
    const variables = [`AGENTS=${agent}`, `RESULTS=${results}`];
    const status = await runWithAgents(VITEST, { only: agent, versions: { [agent]: version }, variables });
    if (status > SIGNALLED) return { agent, version, steps: [], problem: 'The run was stopped.', wasStopped: true };
    return { agent, version, ...stepsIn(JSON.parse(readFileSync(results, 'utf8')), status) };
  } catch (error) {
    return { agent, version, steps: [], problem: error.message };
  } finally {
    for (const path of stays ? [scratch] : [scratch, folder]) rmSync(path, { recursive: true, force: true });
  }
}

await main(async (args) => {
  const { releases, ...options } = parseRequest(args);
  if (options.help) {
    console.log(USAGE);
    return 0;
  }
  const trials = [];
  for (const release of releases) {
    const trial = await tryRelease(release, options);
    trials.push(trial);
    console.log(describeTrial(trial));
    if (trial.wasStopped) break;
  }
  if (trials.length > 1) console.log(summarise(trials));
  return trials.every(hasPassed) ? 0 : 1;
});
