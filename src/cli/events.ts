import { type Command, Option } from 'commander';
import type { FollowedEvent, RecordedEvent } from '../shared/events.ts';
import { connect } from './connect.ts';
import { type CommonOptions, gatewayCommand, parseCount, parseSeconds, timeoutOption } from './options.ts';
import { columns, localTime, print } from './output.ts';
import { type WaitOptions, waiting } from './waiting.ts';

/** Where to begin: after an event, and no earlier than a time. */
interface Since {
  readonly id: number;
  readonly time: number;
}

interface EventsOptions extends CommonOptions, WaitOptions {
  readonly since?: Since;
  readonly agent?: string;
  readonly kind?: string[];
  readonly count?: number;
}

/** A misspelt kind would be waited for without end. The compiler keeps this list whole. */
const KINDS = Object.keys({
  agent_started: true,
  agent_exited: true,
  agent_closed: true,
  agent_adopted: true,
  agent_left: true,
  program_notified: true,
  turn_started: true,
  turn_ended: true,
  limit_awaited: true,
  hook_channel_changed: true,
  decision_opened: true,
  decision_closed: true,
  control_prompt_submitted: true,
  control_prompt_refused: true,
  control_keys_refused: true,
  control_keys_sent: true,
  submission_changed: true,
  submission_bound: true,
  submission_finished: true,
  request_changed: true,
  hold_changed: true,
  hold_timed_out: true,
  reminder_due: true,
  mail_sent: true,
  task_changed: true,
  recipe_step_queued: true,
  admission_mismatch: true,
  events_missed: true,
} satisfies Record<FollowedEvent['kind'], true>);

export function eventsCommand(): Command {
  return gatewayCommand(
    'events',
    'follow the event log, one event a line',
    'events --since 10m',
    'events --agent api --kind turn_ended --count 1 --json',
  )
    .option('--since <id|time>', 'begin after the event with this id, or as far back as 10m or 2h', parseSince)
    .option('--agent <agent>', "only this agent's events")
    .addOption(new Option('--kind <kind...>', 'only events of these kinds').choices(KINDS))
    .option('-n, --count <count>', 'end after this many', parseCount)
    .addOption(timeoutOption())
    .action(follow);
}

function parseSince(text: string): Since {
  return /^\d{1,15}$/.test(text)
    ? { id: Number(text), time: 0 }
    : { id: 0, time: Date.now() - parseSeconds(text) * 1000 };
}

function follow(options: EventsOptions): Promise<void> {
  const client = connect(options);
  let left = options.count ?? Infinity;
  return waiting(client, options, { what: 'events' }, async (signal) => {
    for await (const event of await client.subscribe(options.since?.id, signal)) {
      if (event.kind === 'events_missed') {
        print(options, event, `(${event.count} earlier events are no longer held)`);
      } else if (isWanted(event, options)) {
        print(options, event, describe(event));
        // A reader such as `head` may have seen enough.
        if (--left === 0 || !process.stdout.writable) return;
      }
    }
  });
}

function isWanted(event: RecordedEvent, { since, agent, kind }: EventsOptions): boolean {
  return (
    Date.parse(event.time) >= (since?.time ?? 0) &&
    (agent === undefined || agent === event.agent || agent === event.agent_id) &&
    (kind?.includes(event.kind) ?? true)
  );
}

/** The tracked facts of an attempt would fill the line, and are left to `--json`. */
function describe({ id, time, agent, agent_id: _, kind, ...rest }: RecordedEvent): string {
  const facts = Object.entries(rest)
    .filter(([name, value]) => typeof value !== 'object' && !/^(tracked|hook)_/.test(name))
    .map(([name, value]) => `${name}=${/\s/.test(String(value)) ? JSON.stringify(value) : value}`);
  return columns([[id, localTime(time), agent, kind, facts.join(' ')]]);
}
