import { type Command, InvalidArgumentError } from 'commander';
import { spelt } from '../shared/hidden-characters.ts';
import type { RecipePreview, RunView } from '../shared/recipes.ts';
import { askApproval } from './approval.ts';
import type { Client } from './client.ts';
import { connect } from './connect.ts';
import { Failure } from './failure.ts';
import { type CommonOptions, cwdOption, gatewayCommand, group, pathFor, timeoutOption } from './options.ts';
import { excerpt, indented, localTime, note, paragraphs, print, table } from './output.ts';
import { type WaitOptions, waiting } from './waiting.ts';

interface RecipeOptions extends CommonOptions {
  readonly cwd: string;
  readonly input?: Record<string, string>;
}

interface RunOptions extends RecipeOptions, WaitOptions {
  readonly approve?: string;
  readonly wait?: true;
}

const FOLDER = "where the project's recipes are, and where new agents start";

export function recipeCommand(): Command {
  const running = gatewayCommand(
    'run <recipe>',
    'run a recipe',
    'recipe run ask-all -i question="What would you fix first?" --wait',
  );
  return group('recipe', 'run prompts that pass from one agent to the next', [
    gatewayCommand('list', 'list the recipes and their inputs, and the mistakes in their files')
      .addOption(cwdOption(FOLDER))
      .action(list),
    withInputs(gatewayCommand('preview <recipe>', 'show what a recipe would send, and to whom')).action(
      async (name: string, options: RecipeOptions) => {
        const found = await preview(connect(options), name, options);
        print(options, found, describePreview(found));
      },
    ),
    withInputs(running)
      .option('--approve <digest>', "approve a project's recipe, by the digest that `recipe preview` prints")
      .option('-w, --wait', 'wait until the run is over, and print its replies')
      .addOption(timeoutOption().implies({ wait: true }))
      .action(run),
    gatewayCommand('runs [run]', 'list the runs, or show one with its replies').action(runs),
    gatewayCommand('cancel <run>', 'stop a run, and take back its prompts that still wait').action(cancel),
  ]);
}

function withInputs(command: Command): Command {
  return command
    .option('-i, --input <name=value>', 'one for each input; commas separate agents or profiles', collectInput)
    .addOption(cwdOption(FOLDER));
}

function collectInput(text: string, inputs: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write it as name=value.');
  if (Object.hasOwn(inputs, name)) throw new InvalidArgumentError(`"${name}" is given twice.`);
  return { ...inputs, [name]: value };
}

async function list(options: RecipeOptions): Promise<void> {
  const found = await connect(options).call('recipes.list', { cwd: pathFor(options, options.cwd) });
  const rows = found.recipes.map(({ name, origin, needs_approval, inputs, title }) => [
    name,
    needs_approval ? `${origin} (not approved)` : origin,
    inputs.map((input) => (input.default === null ? input.name : `[${input.name}]`)).join(' '),
    excerpt(title),
  ]);
  print(options, found, table(['RECIPE', 'FROM', 'INPUTS', 'TITLE'], rows, 'There are no recipes.'));
  for (const { file, line, message } of found.errors) note(options, `${file}:${line}: ${message}`);
}

function preview(client: Client, name: string, options: RecipeOptions): Promise<RecipePreview> {
  return client.call('recipes.preview', { name, inputs: options.input, cwd: pathFor(options, options.cwd) });
}

function describePreview({ recipe, steps, digest }: RecipePreview): string {
  const blocks = steps.map(({ id, after, agents, prompt }) => {
    const order = after.length > 0 ? `, after ${after.join(', ')}` : '';
    return `${id}${order}, to ${agents.join(', ')}:\n${indented(prompt.trimEnd())}`;
  });
  return spelt(paragraphs(`${recipe.title} (${recipe.file})`, ...blocks, recipe.needs_approval && `Digest: ${digest}`));
}

async function run(name: string, options: RunOptions): Promise<void> {
  const client = connect(options);
  const approve = options.approve ?? (await approvalOf(await preview(client, name, options), options));
  const request = { name, inputs: options.input, cwd: pathFor(options, options.cwd), approve };
  const started = await client.call('recipes.run', request);
  if (!options.wait) return print(options, started, `Started ${started.id}.`);

  note(options, `Started ${started.id}.`);
  const ended = await endOf(client, started, options);
  if (ended.state === 'completed') return print(options, ended, describeTurns(ended));
  note(options, describeTurns(ended));
  throw new Failure('failed', describeState(ended), ended);
}

/** The digest to approve with, where the recipe needs that. */
async function approvalOf(details: RecipePreview, options: CommonOptions): Promise<string | undefined> {
  if (!details.recipe.needs_approval) return undefined;
  return askApproval({ shown: describePreview(details), what: 'recipe', digest: details.digest, details }, options);
}

function endOf(client: Client, { id }: RunView, options: WaitOptions): Promise<RunView> {
  const concerns = async (agentId: string, signal: AbortSignal): Promise<boolean> => {
    const { steps } = await client.call('runs.get', { id }, signal);
    return steps.some(({ turns }) => turns.some(({ agent_id }) => agent_id === agentId));
  };
  return waiting(client, options, { what: id, details: { run_id: id }, concerns }, (signal) =>
    client.call('runs.wait', { id }, signal),
  );
}

function describeState({ id, state, detail }: RunView): string {
  return `${id} is ${state}. ${detail ?? ''}`.trim();
}

function describeTurns({ steps }: RunView): string {
  const blocks = steps.flatMap(({ id, state, turns }) =>
    turns.length === 0
      ? `${id}: ${state}`
      : turns.map((turn) => {
          const branch = turn.branch ? ` on ${turn.branch}` : '';
          return `${id}, ${turn.agent}${branch}: ${turn.state}\n${indented(turn.reply ?? turn.detail ?? '')}`.trimEnd();
        }),
  );
  return paragraphs(...blocks);
}

async function runs(id: string | undefined, options: CommonOptions): Promise<void> {
  const client = connect(options);
  if (id !== undefined) {
    const found = await client.call('runs.get', { id });
    return print(options, found, paragraphs(describeState(found), describeTurns(found)));
  }
  const found = await client.call('runs.list', {});
  const rows = found.runs.map(({ id, recipe, state, steps, created_at }) => {
    const done = steps.filter((step) => step.state === 'completed').length;
    return [id, recipe, state, `${done}/${steps.length}`, localTime(created_at)];
  });
  print(options, found, table(['RUN', 'RECIPE', 'STATE', 'STEPS', 'STARTED'], rows, 'Nothing has been run.'));
}

async function cancel(id: string, options: CommonOptions): Promise<void> {
  const canceled = await connect(options).call('runs.cancel', { id });
  print(options, canceled, describeState(canceled));
}
