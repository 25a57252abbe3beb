import type { Command } from 'commander';
import type { Decision, DecisionOption, Question } from '../shared/decisions.ts';
import { spelt, speltLine } from '../shared/hidden-characters.ts';
import { Refusal } from '../shared/refusal.ts';
import { findAgent } from './agents.ts';
import type { Client } from './client.ts';
import { connect } from './connect.ts';
import { Failure } from './failure.ts';
import { addGiven, answersTo, describeQuestion, type Given } from './form-answers.ts';
import { type CommonOptions, gatewayCommand, group } from './options.ts';
import { indented, paragraphs, print } from './output.ts';

export function decisionsCommand(): Command {
  return group('decisions', 'see and answer what agents ask of you', [
    gatewayCommand('list [agent]', 'show each pending decision whole, with its options').action(list),
    // An answer names its decision, never just the agent, so that it cannot land on one that nobody has read.
    gatewayCommand(
      'answer <decision> [option]',
      'answer a decision by its id',
      'decisions answer DECISION deny --message "Use the staging database"',
      'decisions answer DECISION --answer 1=2 --answer 2=Small --answer 2=Large --words 3="Call it retries"',
    )
      .option('-m, --message <text>', 'what the model hears with a denial')
      .option('-a, --answer <n=option>', "an option's number or label, for question n of a form", addGiven)
      .option('-w, --words <n=text>', 'your own words, for question n of a form', addGiven)
      .action(answer),
  ]);
}

async function list(name: string | undefined, options: CommonOptions): Promise<void> {
  const client = connect(options);
  const all = (await client.call('decisions.list', {})).decisions;
  const decisions = name === undefined ? all : (await findAgent(client, name)).decisions;
  print(options, { decisions }, paragraphs(...decisions.map(describe)) || 'Nothing waits for you.');
}

function describe({ id, agent, kind, title, detail, reason, warnings, options, questions }: Decision): string {
  const notes = [...warnings.map((warning) => `Warning: ${warning}`), ...(reason ? [`Reason: ${reason}`] : [])];
  // A form's options are printed once, each beside the argument that chooses it.
  const isForm = questions.length > 0;
  const others = options.filter((option) => !isForm || !/^\d+$/.test(option.id));
  const offered = others.map((option) => `${option.id} (${option.label})`).join(', ');
  const ways = [
    offered && `Options: ${offered}`,
    ...others.map(describeOption),
    ...questions.flatMap(describeQuestion),
  ];
  const last = ways.some(Boolean) ? ways.filter(Boolean) : ['It can be answered only in the terminal.'];
  // Only the detail has lines of its own, and they are indented, so nothing can pass for another decision.
  const heading = speltLine(`${id}  ${agent}, ${kind}: ${title}`);
  const lines = [...notes, ...last].map((line) => `  ${speltLine(line)}`);
  return [heading, !(isForm && kind === 'question') && indented(spelt(detail)), ...lines].filter(Boolean).join('\n');
}

function describeOption({ id, grants, takes_message }: DecisionOption): string {
  const facts = [grants && `grants: ${grants}`, takes_message && 'takes a --message for the model'].filter(Boolean);
  return facts.length > 0 ? `  ${id} ${facts.join(', and ')}` : '';
}

interface AnswerOptions extends CommonOptions {
  readonly message?: string;
  readonly answer?: Given[];
  readonly words?: Given[];
}

async function answer(id: string, option_id: string | undefined, options: AnswerOptions): Promise<void> {
  const { message, answer: choices = [], words = [] } = options;
  const isForm = choices.length + words.length > 0;
  if (isForm === (option_id !== undefined))
    throw new Failure('usage', 'Give either an option, or --answer and --words.');
  const client = connect(options);
  const answers = isForm ? answersTo(await questionsOf(client, id), choices, words) : undefined;
  const done = await client.call('decisions.answer', { id, option_id, message, answers });
  const said = option_id ?? answers?.map((parts) => parts.join(', ')).join('; ');
  print(options, done, speltLine(`Answered ${id}: ${said}.`));
}

async function questionsOf(client: Client, id: string): Promise<Question[]> {
  const decision = (await client.call('decisions.list', {})).decisions.find((each) => each.id === id);
  if (!decision) throw new Refusal('not_found', `No decision "${id}" is pending.`);
  return decision.questions;
}
