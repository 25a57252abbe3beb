/** Catching up: who needs you, and what each agent said last. */

import type { Command } from 'commander';
import { gistOf } from '../shared/gist.ts';
import { spelt, speltLine } from '../shared/hidden-characters.ts';
import { describeLimitOf } from '../shared/latest.ts';
import { isInInbox, type OverviewEntry, troubleOf, type Urgency } from '../shared/overview.ts';
import { connect } from './connect.ts';
import { type CommonOptions, gatewayCommand } from './options.ts';
import { indented, paragraphs, print } from './output.ts';

const WORDS: Record<Urgency, string> = {
  needs_you: 'needs you',
  failed: 'turn failed',
  new_reply: 'new reply',
  usage_limit: 'usage limit',
  working: 'working',
  idle: 'idle',
  exited: 'exited',
};

export function overviewCommand(): Command {
  return gatewayCommand(
    'overview',
    "show each agent's last reply, those that need you first",
    'overview',
    'overview --inbox --mark-seen',
  )
    .option('--inbox', 'only agents with a pending decision, or a finished turn that you have not seen')
    .option('--mark-seen', 'mark the turns that are printed as seen')
    .action(overview);
}

async function overview(options: CommonOptions & { inbox?: true; markSeen?: true }): Promise<void> {
  const client = connect(options);
  const agents = (await client.call('overview.get', {})).agents.filter((agent) => !options.inbox || isInInbox(agent));
  const none = options.inbox ? 'Your inbox is empty.' : 'No agent is open. Try `interlock start practice`.';
  print(options, { agents }, paragraphs(...agents.map(describe)) || none);
  if (!options.markSeen) return;
  for (const { id, unseen_turn } of agents) {
    if (unseen_turn) await client.call('agents.seen', { agent: id, turn_id: unseen_turn.id });
  }
}

/** Only the reply has lines of its own, and they are indented, so nothing in it can pass for another agent. */
function describe(agent: OverviewEntry): string {
  const { name, label, cwd, urgency, decisions, reply } = agent;
  const notes = [
    ...decisions.filter(({ needs_user }) => needs_user).map((each) => `Asks (${each.id}): ${gistOf(each)}`),
    describeLimitOf(agent, Date.now()),
    troubleOf(agent),
  ].flatMap((note) => (note ? `  ${speltLine(note)}` : []));
  const heading = speltLine(`${name}: ${WORDS[urgency]} (${label} in ${cwd})`);
  return [heading, ...notes, ...(reply ? [indented(spelt(reply))] : [])].join('\n');
}
