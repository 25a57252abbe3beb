import { type Command, Option } from 'commander';
import type { TaskReport, TaskView } from '../shared/tasks.ts';
import type { Client } from './client.ts';
import { connect } from './connect.ts';
import { Failure } from './failure.ts';
import { mergeCommand } from './finish.ts';
import { type CommonOptions, fileOption, gatewayCommand, group, timeoutOption } from './options.ts';
import { excerpt, fields, indented, note, paragraphs, print, printPatch, table } from './output.ts';
import { type AgentOptions, specOf, withAgentOptions, worktreeOf } from './start.ts';
import { readText, type TextOptions } from './text-input.ts';
import { lookUntil, type WaitOptions, waiting } from './waiting.ts';

interface TaskWaitOptions extends CommonOptions, WaitOptions {
  readonly final?: true;
}

interface CreateOptions extends AgentOptions, TaskWaitOptions, TextOptions {
  readonly requestId?: string;
  readonly wait?: true;
}

interface ReportOptions extends CommonOptions, TextOptions {
  readonly status: TaskReport['status'];
  readonly summary?: string;
}

export function taskCommand(): Command {
  const creating = gatewayCommand(
    'create <profile> [objective]',
    'start an agent in the background, and give it an objective',
    'task create claude "Fix the flaky test" --worktree --wait',
  );
  withAgentOptions(creating)
    .addOption(fileOption('the objective'))
    .option('--request-id <id>', 'the same command with the same id gives the same task, and starts nothing')
    .option('-w, --wait', 'wait as `task wait` does')
    .addOption(finalOption().implies({ wait: true }))
    .addOption(timeoutOption().implies({ wait: true }))
    .action(create);
  return group('task', 'give an objective to an agent of its own, which reports back', [
    gatewayCommand('list', 'list the tasks').action(list),
    creating,
    gatewayCommand('show <task>', "show a task's state and evidence").action(show),
    gatewayCommand('wait <task>', 'wait until a task is over or needs input, and print its summary')
      .addOption(finalOption())
      .addOption(timeoutOption())
      .action((id: string, options: TaskWaitOptions) => wait(connect(options), id, options)),
    gatewayCommand(
      'report [task]',
      'end a task; its own agent need not name it',
      'task report --status completed --summary "Fixed the race in retry.ts"',
    )
      .addOption(new Option('--status <status>', 'how it went').choices(['completed', 'failed']).makeOptionMandatory())
      .option('--summary <text>', 'what was done, or why it could not be; - reads standard input')
      .addOption(fileOption('the summary'))
      .action(report),
    gatewayCommand('follow-up <task> [prompt]', "send a task's agent another prompt")
      .addOption(fileOption('the prompt'))
      .action(followUp),
    gatewayCommand('cancel <task>', 'cancel a task, and interrupt its agent').action(
      async (id: string, options: CommonOptions) =>
        printState(await connect(options).call('tasks.cancel', { id }), options),
    ),
    gatewayCommand('diff <task>', "print all that differs in a task's worktree").action(diff),
    mergeCommand('task'),
    gatewayCommand('retry <task>', "give a finished task's objective to a new agent, as a new task").action(
      async (id: string, options: CommonOptions) =>
        printState(await connect(options).call('tasks.retry', { id }), options),
    ),
    gatewayCommand('dismiss <task>', 'take a finished task off the list').action(
      async (id: string, options: CommonOptions) =>
        print(options, await connect(options).call('tasks.dismiss', { id }), 'Dismissed.'),
    ),
  ]);
}

function finalOption(): Option {
  return new Option('--final', 'go on waiting while it needs input');
}

function stateOf({ state, status_reason }: TaskView): string {
  return status_reason ? `${state} (${status_reason.reason})` : state;
}

async function list(options: CommonOptions): Promise<void> {
  const found = await connect(options).call('tasks.list', {});
  const rows = found.tasks.map((task) => [
    task.id,
    stateOf(task),
    task.agent,
    task.worktree?.branch,
    excerpt(task.objective),
  ]);
  print(options, found, table(['TASK', 'STATE', 'AGENT', 'BRANCH', 'OBJECTIVE'], rows, 'There are no tasks.'));
}

async function create(profile: string, text: string | undefined, options: CreateOptions): Promise<void> {
  const objective = await readText('objective', text, options);
  const client = connect(options);
  const task = await client.call('tasks.create', {
    objective,
    agent: { profile, ...specOf(options) },
    worktree: worktreeOf(options),
    client_request_id: options.requestId,
  });
  const words = `${task.id} is ${stateOf(task)}.`;
  if (task.state === 'failed') throw failureOfTask(task);
  if (!options.wait) return print(options, task, words);
  note(options, words);
  await wait(client, task.id, options);
}

async function show(id: string, options: CommonOptions): Promise<void> {
  const task = await connect(options).call('tasks.get', { id });
  const { worktree, objective, summary, reply } = task;
  const facts = fields({
    Task: task.id,
    State: stateOf(task),
    Evidence: task.detail,
    Decision: task.status_reason?.decision_id,
    Agent: task.agent,
    Branch: worktree?.branch,
    Worktree: worktree?.removed ? 'removed' : worktree?.path,
  });
  const texts = Object.entries({ Objective: objective, Summary: summary, 'Last reply': reply });
  print(options, task, paragraphs(facts, ...texts.map(([heading, text]) => text && `${heading}:\n${indented(text)}`)));
}

async function wait(client: Client, id: string, options: TaskWaitOptions): Promise<void> {
  const { isFinal } = await import('../shared/tasks.ts');
  let asked: string | null = null;
  const look = async (): Promise<TaskView | null> => {
    const task = await client.call('tasks.get', { id });
    const needs = task.state === 'input_required' ? failureOfTask(task).message : null;
    if (isFinal(task) || (needs && !options.final)) return task;
    if (needs && needs !== asked) note(options, needs);
    asked = needs;
    return null;
  };
  const task = await waiting(client, options, { what: id, details: { task_id: id } }, (signal) =>
    lookUntil(client, signal, ({ kind }) => kind === 'task_changed', look),
  );
  if (task.state !== 'completed') throw failureOfTask(task);
  print(options, task, task.summary ?? '');
}

function failureOfTask(task: TaskView): Failure {
  const words = `${task.id} is ${stateOf(task)}. ${task.summary || task.detail || ''}`.trim();
  if (task.state !== 'input_required') return new Failure('failed', words, task);
  const next = task.status_reason?.reason === 'decision_required' ? 'decisions' : `task follow-up ${task.id}`;
  return new Failure('input_required', `${words}\nGo on with \`interlock ${next}\`.`, task);
}

async function report(id: string | undefined, options: ReportOptions): Promise<void> {
  const summary = options.summary || options.file ? await readText('summary', options.summary, options) : '';
  const reported = { id: id ?? 'current', status: options.status, summary };
  printState(await connect(options).call('tasks.report', reported), options);
}

async function followUp(id: string, text: string | undefined, options: CommonOptions & TextOptions): Promise<void> {
  const prompt = await readText('prompt', text, options);
  printState(await connect(options).call('tasks.followUp', { id, prompt }), options);
}

function printState(task: TaskView, options: CommonOptions): void {
  print(options, task, `${task.id} is ${stateOf(task)}.`);
}

async function diff(id: string, options: CommonOptions): Promise<void> {
  printPatch(options, await connect(options).call('tasks.diff', { id }));
}
