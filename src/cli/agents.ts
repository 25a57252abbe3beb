/** Looking at agents, waiting for one, and closing one. */

import { type Command, Option } from 'commander';
import type { AgentView } from '../shared/agents.ts';
import { UNKNOWN_EXIT } from '../shared/exits.ts';
import { ageOf } from '../shared/glance.ts';
import { speltLine } from '../shared/hidden-characters.ts';
import { describeHold, isOnHold } from '../shared/hold.ts';
import { latestOf } from '../shared/latest.ts';
import { Refusal } from '../shared/refusal.ts';
import type { AgentCondition } from '../shared/waits.ts';
import { STOPPED_BECAUSE } from '../shared/wording.ts';
import type { Client } from './client.ts';
import { connect } from './connect.ts';
import { type CommonOptions, gatewayCommand, parseCount, timeoutOption } from './options.ts';
import { type Cell, excerpt, fields, note, print, table } from './output.ts';
import { type WaitOptions, waiting } from './waiting.ts';

const AWAITED: Record<AgentCondition, string> = {
  ready: 'be ready',
  decision: 'ask for a decision',
  attention: 'be ready or ask for a decision',
  exit: 'exit',
};

export function agentCommands(): Command[] {
  return [
    gatewayCommand('list', 'list the agents, and what each is doing', 'list --json').alias('ls').action(list),
    gatewayCommand('state <agent>', 'show whether an agent would take a prompt, and why not', 'state api').action(
      state,
    ),
    gatewayCommand(
      'read <agent>',
      "print an agent's screen, or its last reply",
      'read api --lines 20',
      'read api --reply',
    )
      .option('-n, --lines <count>', 'only the last lines of the screen', parseCount)
      .addOption(new Option('--reply', 'the last message of its last turn').conflicts('lines'))
      .action(read),
    gatewayCommand(
      'wait <agent>',
      'wait until an agent is ready, asks for a decision, or exits',
      'wait api --timeout 10m',
      'wait api --until attention',
    )
      .addOption(
        new Option('--until <condition>', 'attention is ready or decision')
          .choices(Object.keys(AWAITED))
          .default('ready'),
      )
      .addOption(timeoutOption())
      .action(wait),
    gatewayCommand('close <agent>', 'close a pane and end its processes', 'close api').action(close),
  ];
}

export async function listAgents(client: Client): Promise<AgentView[]> {
  return (await client.call('agents.list', {})).agents;
}

export async function findAgent(client: Client, idOrName: string): Promise<AgentView> {
  const agents = await listAgents(client);
  const found = agents.find(({ id }) => id === idOrName) ?? agents.find(({ name }) => name === idOrName);
  if (found) return found;
  const open = agents.length > 0 ? `The agents are ${agents.map(({ name }) => name).join(', ')}.` : 'None is open.';
  throw new Refusal('no_such_agent', `There is no agent "${idOrName}". ${open}`);
}

function statusOf({ state, exit_code, is_agent, hold, usage }: AgentView): string {
  if (exit_code !== null) return exit_code === UNKNOWN_EXIT ? 'exited' : `exited (${exit_code})`;
  if (state.turn.phase === 'blocked') return 'needs you';
  if (state.parked_submission) return 'parked prompt';
  if (!is_agent) return 'shell';
  if (isOnHold(hold)) return 'on hold';
  if (usage.limit) return 'usage limit';
  if (state.submit_ready) return 'ready';
  return { active: 'working', ready: 'not ready', unknown: 'unknown' }[state.turn.phase];
}

/** The columns that follow the fixed ones. Each is left out while it would be empty. */
const GLANCE_COLUMNS: [heading: string, cell: (agent: AgentView) => Cell][] = [
  ['FOR', ({ glance: { since } }) => since && ageOf(since, Date.now())],
  ['PORTS', ({ glance: { ports } }) => ports.join(',') || null],
  ['SUBJECT', ({ glance: { subject } }) => subject && excerpt(subject)],
  ['NOW', nowOf],
];

function nowOf(agent: AgentView): string | null {
  const latest = latestOf(agent, Date.now());
  const text = latest?.text ?? agent.glance.doing;
  return text && (latest?.kind === 'message' ? `"${excerpt(text)}"` : excerpt(text));
}

async function list(options: CommonOptions): Promise<void> {
  const agents = await listAgents(connect(options));
  const more = GLANCE_COLUMNS.filter(([, cell]) => agents.some(cell));
  const headings = ['NAME', 'PROFILE', 'STATUS', 'QUEUED', 'FOLDER', ...more.map(([heading]) => heading)];
  const rows = agents.map((agent) => [
    agent.name,
    agent.headless ? `${agent.profile} (headless)` : agent.profile,
    statusOf(agent),
    agent.queue.paused ? `${agent.queue.depth} (paused)` : agent.queue.depth,
    agent.cwd,
    ...more.map(([, cell]) => cell(agent)),
  ]);
  const none = 'No agent is open. Try `interlock start practice`.';
  print(options, { agents }, table(headings, rows, none));
}

async function state(name: string, options: CommonOptions): Promise<void> {
  const agent = await findAgent(connect(options), name);
  const { state, queue, decisions } = agent;
  const [hooks] = state.observation_channels;
  const words = fields({
    Agent: `${agent.name} (${agent.label}, ${agent.id})`,
    Status: statusOf(agent),
    'Takes a prompt': state.submit_ready ? 'yes' : `no: ${state.refusal_reasons.join(', ')}`,
    Decision: decisions.map(({ id, title }) => `${speltLine(title)} (${id})`).join(', '),
    Parked: state.parked_submission && `because ${STOPPED_BECAUSE[state.parked_submission.reason]}`,
    Hold: agent.hold && speltLine(describeHold(agent.hold)),
    'Pending input': state.surface.pending_input,
    'Last turn': [state.last_turn.result, state.last_turn.error_class].filter(Boolean).join(': '),
    Hooks: hooks && [hooks.state, hooks.detail].filter(Boolean).join(': '),
    Queued: [String(queue.depth), queue.paused ?? queue.waiting_for].filter(Boolean).join('. '),
    'Screen rule': state.diagnostics.rule,
  });
  print(options, state, words);
}

async function read(agent: string, options: CommonOptions & { lines?: number; reply?: true }): Promise<void> {
  const client = connect(options);
  if (options.reply) {
    const last = await client.call('agents.reply', { agent });
    if (last.reply === null) note(options, `No reply of ${agent}'s is known. Without --reply, this prints its screen.`);
    return print(options, last, last.reply ?? '');
  }
  const screen = await client.call('agents.screen', { agent });
  const lines = screen.text.trimEnd().split('\n');
  const text = lines.slice(-(options.lines ?? lines.length)).join('\n');
  print(options, { ...screen, text }, text);
}

async function wait(name: string, options: CommonOptions & WaitOptions & { until: AgentCondition }): Promise<void> {
  const client = connect(options);
  const { until } = options;
  // A shell that has exited is no longer listed.
  const id = until === 'exit' ? name : (await findAgent(client, name)).id;
  const concerns = (agentId: string): boolean => agentId === id && until === 'ready';
  const agent = await waiting(client, options, { what: `${name} to ${AWAITED[until]}`, concerns }, (signal) =>
    client.call('agents.wait', { agent: id, until }, signal),
  );
  print(options, agent, `${agent.name}: ${statusOf(agent)}`);
}

async function close(agent: string, options: CommonOptions): Promise<void> {
  print(options, await connect(options).call('agents.close', { agent }), `Closed ${agent}.`);
}
