import type { Command } from 'commander';
import type { Decision } from '../shared/decisions.ts';
import { spelt, speltLine } from '../shared/hidden-characters.ts';
import { findAgent } from './agents.ts';
import { connect } from './client.ts';
import { type CommonOptions, gatewayCommand, group } from './options.ts';
import { indented, paragraphs, print } from './output.ts';

export function decisionsCommand(): Command {
  return group('decisions', 'see and answer what agents ask of you', [
    gatewayCommand('list [agent]', 'show each pending decision whole, with its options').action(list),
    // An answer names its decision, never just the agent, so that it cannot land on one that nobody has read.
    gatewayCommand(
      'answer <decision> <option>',
      'answer a decision by its id',
      'decisions answer DECISION deny',
    ).action(answer),
  ]);
}

async function list(name: string | undefined, options: CommonOptions): Promise<void> {
  const client = connect(options);
  const all = (await client.call('decisions.list', {})).decisions;
  const decisions = name === undefined ? all : (await findAgent(client, name)).decisions;
  print(options, { decisions }, paragraphs(...decisions.map(describe)) || 'Nothing waits for you.');
}

function describe({ id, agent, kind, title, detail, options }: Decision): string {
  const offered = options.map((option) => `${option.id} (${option.label})`).join(', ');
  const answers = offered ? `Options: ${offered}` : 'It can be answered only in the terminal.';
  // Only the detail has lines of its own, and they are indented, so nothing can pass for another decision.
  const heading = speltLine(`${id}  ${agent}, ${kind}: ${title}`);
  return [heading, indented(spelt(detail)), `  ${speltLine(answers)}`].filter(Boolean).join('\n');
}

async function answer(id: string, option: string, options: CommonOptions): Promise<void> {
  const done = await connect(options).call('decisions.answer', { id, option_id: option });
  print(options, done, `Answered ${id}: ${option}.`);
}
