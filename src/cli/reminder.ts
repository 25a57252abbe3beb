import { type Command, Option } from 'commander';
import { findAgent, listAgents } from './agents.ts';
import { connect } from './connect.ts';
import { Failure } from './failure.ts';
import {
  type CommonOptions,
  fileOption,
  formatSeconds,
  gatewayCommand,
  group,
  parseDate,
  parseSeconds,
} from './options.ts';
import { excerpt, localTime, print, table } from './output.ts';
import { readText, type TextOptions } from './text-input.ts';

interface AddOptions extends CommonOptions, TextOptions {
  readonly in?: number;
  readonly at?: string;
  readonly every?: number;
  readonly title?: string;
}

export function reminderCommand(): Command {
  return group('reminder', "have a prompt join an agent's queue at a set time", [
    gatewayCommand('list [agent]', 'list the reminders, for one agent or for all').action(list),
    gatewayCommand(
      'add <agent> [prompt]',
      'add a reminder, for once or to repeat',
      'reminder add api "Check the build" --in 20m',
      'reminder add api "Sum up your progress" --every 1h',
    )
      .option('--in <time>', 'first due after this long, such as 90s or 2h', parseSeconds)
      .addOption(
        new Option('--at <date>', 'first due at this time, such as 2030-01-31T09:00')
          .argParser(parseDate)
          .conflicts('in'),
      )
      .option('--every <time>', 'repeat at this interval', parseSeconds)
      .option('--title <title>', 'a name for lists; by default the start of the prompt')
      .addOption(fileOption('the prompt'))
      .action(add),
    gatewayCommand('remove <agent> <reminder>', 'delete a reminder, and withdraw its waiting prompt').action(remove),
  ]);
}

async function list(name: string | undefined, options: CommonOptions): Promise<void> {
  const client = connect(options);
  const agents = name === undefined ? await listAgents(client) : [await findAgent(client, name)];
  const lists = agents.map(async ({ id, name: agent }) => {
    const { reminders } = await client.call('reminders.list', { agent: id });
    return reminders.map((reminder) => ({ agent, ...reminder }));
  });
  const reminders = (await Promise.all(lists)).flat();
  const rows = reminders.map(({ agent, reminder_id, paused, next_due_at_utc, interval_seconds, title }) => [
    agent,
    reminder_id,
    paused ? 'paused' : localTime(next_due_at_utc),
    interval_seconds && formatSeconds(interval_seconds),
    title,
  ]);
  print(options, { reminders }, table(['AGENT', 'REMINDER', 'DUE', 'EVERY', 'TITLE'], rows, 'There are no reminders.'));
}

async function add(agent: string, text: string | undefined, options: AddOptions): Promise<void> {
  const after = options.in ?? options.every;
  if (options.at === undefined && after === undefined)
    throw new Failure('usage', 'Say when, with --in, --at or --every.');
  const prompt = await readText('prompt', text, options);
  const reminder = {
    mode: options.every ? 'repeat' : 'one_off',
    title: options.title ?? excerpt(prompt),
    prompt,
    interval_seconds: options.every,
    ...(options.at ? { deliver_at_utc: options.at } : { start_after_seconds: after }),
  } as const;
  const { reminders } = await connect(options).call('reminders.add', { agent, reminders: [reminder] });
  for (const added of reminders)
    print(options, added, `Added ${added.reminder_id}, due ${localTime(added.next_due_at_utc)}.`);
}

async function remove(agent: string, id: string, options: CommonOptions): Promise<void> {
  print(options, await connect(options).call('reminders.delete', { agent, id }), `Removed ${id}.`);
}
