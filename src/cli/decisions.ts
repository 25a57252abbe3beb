import { type Command, InvalidArgumentError } from 'commander';
import type { Decision, DecisionOption, Question } from '../shared/decisions.ts';
import { spelt, speltLine } from '../shared/hidden-characters.ts';
import { findAgent } from './agents.ts';
import { connect } from './client.ts';
import { Failure } from './failure.ts';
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
      'decisions answer DECISION --answer 1=Slate --answer 2=Small --answer 2=Large',
    )
      .option('-m, --message <text>', 'what the model hears with a denial')
      .option('-a, --answer <n=text>', "an option's label or your own words, for question n of a form", addAnswer)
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
  const offered = options.map((option) => `${option.id} (${option.label})`).join(', ');
  const ways = [offered && `Options: ${offered}`, ...options.map(describeOption), ...questions.map(describeQuestion)];
  const last = ways.some(Boolean) ? ways.filter(Boolean) : ['It can be answered only in the terminal.'];
  // Only the detail has lines of its own, and they are indented, so nothing can pass for another decision.
  const heading = speltLine(`${id}  ${agent}, ${kind}: ${title}`);
  const lines = [...notes, ...last].map((line) => `  ${speltLine(line)}`);
  return [heading, indented(spelt(detail)), ...lines].filter(Boolean).join('\n');
}

function describeOption({ id, grants, takes_message }: DecisionOption): string {
  const facts = [grants && `grants: ${grants}`, takes_message && 'takes a --message for the model'].filter(Boolean);
  return facts.length > 0 ? `  ${id} ${facts.join(', and ')}` : '';
}

function describeQuestion({ options, multiple, free_text }: Question, index: number): string {
  const labels = options.map(({ label }) => JSON.stringify(label)).join(', ');
  const ways = [labels && `${multiple ? 'any' : 'one'} of ${labels}`, free_text && 'your own words'];
  return `Question ${index + 1} takes --answer ${index + 1}=TEXT: ${ways.filter(Boolean).join(', or ')}`;
}

/** Gathers each question's answers, by its place. */
function addAnswer(text: string, answers: string[][] = []): string[][] {
  const [, place, answer = ''] = /^([1-9]\d?)=(.*)/s.exec(text) ?? [];
  if (!place) throw new InvalidArgumentError('Write the number of the question first, as in 1=Slate.');
  const all = Array.from({ length: Math.max(answers.length, Number(place)) }, (_, index) => answers[index] ?? []);
  return all.map((given, index) => (index + 1 === Number(place) ? [...given, answer] : given));
}

async function answer(
  id: string,
  option_id: string | undefined,
  { message, answer: answers, ...options }: CommonOptions & { message?: string; answer?: string[][] },
): Promise<void> {
  if ((option_id === undefined) === (answers === undefined))
    throw new Failure('usage', 'Give either an option or --answer.');
  const done = await connect(options).call('decisions.answer', { id, option_id, message, answers });
  print(options, done, option_id ? `Answered ${id}: ${option_id}.` : `Answered ${id}.`);
}
