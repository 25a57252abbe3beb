/** Stopping agents at their next tool call, and letting them go on. */
import type { Command } from 'commander';
import { canBeHeld, describeHold, type HoldView } from '../shared/hold.ts';
import { Refusal } from '../shared/refusal.ts';
import { listAgents } from './agents.ts';
import { connect } from './connect.ts';
import { Failure } from './failure.ts';
import { type CommonOptions, gatewayCommand } from './options.ts';
import { plain, print } from './output.ts';

type Options = CommonOptions & { all?: true };

export function holdCommands(): Command[] {
  return [
    gatewayCommand('hold [agent]', 'stop an agent at its next tool call', 'hold api', 'hold --all')
      .option('--all', 'every running agent')
      .action((agent: string | undefined, options: Options) => setHold(agent, true, options)),
    gatewayCommand('release [agent]', 'let an agent on hold go on', 'release api', 'release --all')
      .option('--all', 'every agent on hold')
      .action((agent: string | undefined, options: Options) => setHold(agent, false, options)),
  ];
}

async function setHold(agent: string | undefined, held: boolean, options: Options): Promise<void> {
  if ((agent === undefined) === !options.all) throw new Failure('usage', 'Name one agent, or give --all.');
  const client = connect(options);
  if (agent !== undefined) {
    const reply = await client.call('agents.hold', { agent, held });
    return print(options, reply, describe(agent, reply.hold));
  }

  const chosen = (await listAgents(client)).filter((view) => (held ? canBeHeld(view) : view.hold !== null));
  // One agent that cannot be held must not leave the others running.
  const agents = await Promise.all(
    chosen.map(async ({ id, name }) => {
      try {
        return { id, name, ...(await client.call('agents.hold', { agent: id, held })), refusal: null };
      } catch (error) {
        if (!(error instanceof Refusal) || error.code === 'forbidden') throw error;
        return { id, name, held: false, hold: null, refusal: error.message };
      }
    }),
  );
  const lines = agents.map(({ name, hold, refusal }) =>
    refusal === null ? describe(name, hold) : `${name} was not ${held ? 'held' : 'released'}. ${refusal}`,
  );
  const words = lines.join('\n') || (held ? 'No agent is running.' : 'No agent is on hold.');
  if (agents.some(({ refusal }) => refusal !== null)) throw new Failure('error', plain(words), { agents }, 'conflict');
  print(options, { agents }, words);
}

function describe(name: string, hold: HoldView | null): string {
  if (!hold) return `${name} is released.`;
  return `${name} is ${hold.state === 'not_in_force' ? 'not held yet' : 'on hold'}. ${describeHold(hold)}`;
}
