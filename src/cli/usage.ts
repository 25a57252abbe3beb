/** Context, cost and limits, as the agents report them. */
import type { Command } from 'commander';
import type { AgentView } from '../shared/agents.ts';
import { currentAllowances, describeAllowance, describeContext, describeLimit, dollars } from '../shared/usage.ts';
import { findAgent, listAgents } from './agents.ts';
import { connect } from './connect.ts';
import { type CommonOptions, gatewayCommand } from './options.ts';
import { paragraphs, print, table } from './output.ts';

export function usageCommand(): Command {
  return gatewayCommand(
    'usage [agent]',
    'show the context, cost and limits that the agents report',
    'usage',
    'usage api --json',
  ).action(show);
}

async function show(name: string | undefined, options: CommonOptions): Promise<void> {
  const client = connect(options);
  const agents =
    name === undefined
      ? (await listAgents(client)).filter(({ is_agent }) => is_agent)
      : [await findAgent(client, name)];
  const now = Date.now();
  const rows = agents.map(({ name, usage }) => {
    const allowances = currentAllowances(usage, now).map((allowance) => describeAllowance(allowance, now));
    return [
      name,
      describeContext(usage),
      usage.cost_usd === null ? null : dollars(usage.cost_usd),
      allowances.join('; ') || null,
    ];
  });
  const limits = agents.flatMap((agent) => limitOf(agent, now) ?? []);
  const words = paragraphs(table(['NAME', 'CONTEXT', 'COST', 'PLAN'], rows, 'No agent is open.'), limits.join('\n'));
  print(options, { agents: agents.map(({ id, name, usage }) => ({ id, name, usage })) }, words);
}

function limitOf({ name, usage: { limit }, queue }: AgentView, now: number): string | null {
  return limit && `${name}: ${queue.resumes_at ? queue.paused : describeLimit(limit, now)}`;
}
