/** `npm run soak`: races each protocol on the real agents, many at once, and counts what went wrong. */
import { spawn } from 'node:child_process';
import { loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { AGENTS, type AgentName } from '../../test/agents/rig/homes.ts';
import { Lane, type Outcome, type Timing } from './lane.ts';
import { PROTOCOLS } from './protocols.ts';

/** When the tool call gets past the user's hook, from before the paste until after the others' Enter. */
const CALL_AT_MS = { from: -150, to: 350 };
/** How long the user's pre-tool hook takes, in the half of the trials in which it takes any time. */
const HOOK_MS = { from: 0, to: 5000 };
/** One trial in seven stops the agent, at some moment between the paste and the others' Enter. */
const FREEZE = { every: 7, at: { from: 0, to: 400 }, ms: { from: 500, to: 11_000 } };
/** A long conversation slows an agent down, so each is replaced after this many trials. */
const TRIALS_PER_AGENT = 60;

const { values } = parseArgs({
  options: {
    trials: { type: 'string', default: '1000' },
    protocols: { type: 'string', default: Object.keys(PROTOCOLS).join() },
    agents: { type: 'string', default: AGENTS.join() },
    lanes: { type: 'string', default: '3' },
  },
});
const trials = Number(values.trials);
const protocols = chosen(values.protocols, Object.keys(PROTOCOLS) as ProtocolName[]);
const agents = chosen(values.agents, AGENTS);

type ProtocolName = keyof typeof PROTOCOLS;

interface Result extends Outcome {
  agent: AgentName;
  trial: number;
}

function chosen<Name extends string>(list: string, names: readonly Name[]): Name[] {
  return z.array(z.enum(names)).parse(list.split(','));
}

/** Trial n goes to the same agent with the same timing under every protocol. The timings are spread evenly. */
function timingOf(trial: number): Timing {
  // The multiples of an irrational number fall evenly between any two whole ones.
  const spread = (root: number, { from, to }: { from: number; to: number }): number =>
    Math.round(from + ((trial * Math.sqrt(root)) % 1) * (to - from));
  return {
    callAt: spread(2, CALL_AT_MS),
    hookMs: trial % 4 < 2 ? 0 : spread(3, HOOK_MS),
    freeze: trial % FREEZE.every === 0 ? { at: spread(5, FREEZE.at), ms: spread(7, FREEZE.ms) } : null,
  };
}

async function runLane(name: ProtocolName, agent: AgentName, todo: number[], results: Result[]): Promise<void> {
  while (todo.length > 0) {
    const lane = await Lane.start(agent);
    try {
      for (let left = TRIALS_PER_AGENT; left > 0 && todo.length > 0; left--) {
        const trial = todo.shift() ?? 0;
        const result = { agent, trial, ...(await lane.race(PROTOCOLS[name], trial, timingOf(trial))) };
        if (name === 'interlock' && isWrong(result)) console.error('Went wrong:', JSON.stringify(result));
        if (results.push(result) % 50 === 0)
          console.error(`${name}: ${results.length} of ${trials}, load ${loadavg()[0]?.toFixed(1)}`);
      }
    } catch (error) {
      console.error(`${name} on ${agent}: ${(error as Error).message}`);
    } finally {
      await lane.stop();
    }
  }
}

function isWrong({ answered, sent, heard }: Outcome): boolean {
  return answered || heard !== Number(sent);
}

function tally(results: Result[]): Record<string, number> {
  const count = (holds: (result: Result) => boolean): number => results.filter(holds).length;
  return {
    finished: results.length,
    'dialogs answered': count(({ answered }) => answered),
    delivered: count(({ sent, heard }) => sent && heard > 0),
    refused: count(({ sent }) => !sent),
    'unconfirmed at first': count(({ unconfirmed }) => unconfirmed),
    lost: count(({ sent, heard }) => sent && heard === 0),
    doubled: count(({ heard }) => heard > 1),
    'refused but heard': count(({ sent, heard }) => !sent && heard > 0),
  };
}

// Beside the agents themselves, one process that does nothing but use a core.
const load = spawn('sh', ['-c', 'while kill -0 $PPID; do :; done'], { stdio: 'ignore' });
for (const name of protocols) {
  const results: Result[] = [];
  const lanes = agents.flatMap((agent, index) => {
    const todo = Array.from({ length: trials }, (_, trial) => trial).filter((trial) => trial % agents.length === index);
    return Array.from({ length: Number(values.lanes) }, () => runLane(name, agent, todo, results));
  });
  await Promise.all(lanes);
  const byAgent = agents.map((agent) => [
    `${name}, ${agent}`,
    tally(results.filter((result) => result.agent === agent)),
  ]);
  console.table({ ...Object.fromEntries(byAgent), [name]: tally(results) });
  if (name === 'interlock' && (results.length < trials || results.some(isWrong))) process.exitCode = 1;
}
load.kill();
