import { type Command, Option } from 'commander';
import type { RequestChange, RequestView } from '../shared/requests.ts';
import { describeTime } from '../shared/usage.ts';
import { findAgent, listAgents } from './agents.ts';
import { connect } from './connect.ts';
import { type CommonOptions, fileOption, gatewayCommand, group, parseCount, parseDate } from './options.ts';
import { excerpt, fields, paragraphs, print, table } from './output.ts';
import { readText, type TextOptions } from './text-input.ts';

export function queueCommand(): Command {
  return group('queue', 'see and change the prompts that wait for an agent; `send --queue` adds one', [
    gatewayCommand('list [agent]', 'list what waits, for one agent or for all', 'queue list api --all')
      .option('-a, --all', 'with the latest finished requests')
      .action(list),
    gatewayCommand('show <agent> <request>', 'print a request whole, with its reply').action(show),
    gatewayCommand('edit <agent> <request> [prompt]', 'replace the text of a waiting prompt')
      .addOption(fileOption('the prompt'))
      .action(async (agent: string, id: string, text: string | undefined, options: CommonOptions & TextOptions) =>
        change(agent, id, { prompt: await readText('prompt', text, options) }, 'Edited', options),
      ),
    gatewayCommand('move <agent> <request>', 'give a waiting prompt another place')
      .argument('<place>', '1 goes next', parseCount)
      .action((agent: string, id: string, place: number, options: CommonOptions) =>
        change(agent, id, { position: place - 1 }, 'Moved', options),
      ),
    gatewayCommand('pause <agent> [request]', 'hold back one request, or the whole queue').action(setPaused(true)),
    gatewayCommand('resume <agent> [request]', 'let one request, or the whole queue, go on').action(setPaused(false)),
    gatewayCommand(
      'resume-later <agent>',
      "have the queue go on once the agent's usage limit has reset",
      'queue resume-later api',
      'queue resume-later api --at 2030-01-31T09:00',
    )
      .option('--at <date>', 'at this time instead, such as 2030-01-31T09:00', parseDate)
      .addOption(new Option('--cancel', 'call that off, and leave what waits paused').conflicts('at'))
      .action(resumeLater),
    gatewayCommand('cancel <agent> <request>', 'cancel a waiting or uncertain request').action(cancel),
    gatewayCommand('retry <agent> <request>', 'send a failed or uncertain request again').action(retry),
  ]);
}

async function list(name: string | undefined, options: CommonOptions & { all?: true }): Promise<void> {
  const client = connect(options);
  const agents = name === undefined ? await listAgents(client) : [await findAgent(client, name)];
  const queues = await Promise.all(
    agents.map(async ({ id, name, queue }) => {
      const { requests, ...status } = await client.call('requests.list', { agent: id });
      const isOpen = (request: RequestView): boolean =>
        queue.entries.some((open) => open.request_id === request.request_id);
      return { agent: name, ...status, requests: options.all ? requests : requests.filter(isOpen) };
    }),
  );
  const rows = queues.flatMap(({ agent, requests }) =>
    requests.map(({ request_id, state, paused, source, kind, prompt }) => [
      agent,
      request_id,
      paused ? `${state} (paused)` : state,
      source,
      kind === 'interrupt' ? '(interrupt)' : excerpt(prompt),
    ]),
  );
  const reasons = queues.map(({ agent, paused, waiting_for }) =>
    paused ? `${agent} is paused: ${paused}` : waiting_for && `${agent} waits: ${waiting_for}`,
  );
  const listed = table(['AGENT', 'REQUEST', 'STATE', 'SOURCE', 'PROMPT'], rows, 'Nothing is queued.');
  print(options, { queues }, paragraphs(listed, reasons.filter(Boolean).join('\n')));
}

async function show(agent: string, id: string, options: CommonOptions): Promise<void> {
  const request = await connect(options).call('requests.get', { agent, id });
  const { state, detail, source, sender, prompt, reply } = request;
  const facts = fields({ State: state, Detail: detail, Source: source, Sender: sender });
  print(options, request, paragraphs(facts, prompt, reply && `Reply:\n${reply}`));
}

async function change(
  agent: string,
  id: string,
  body: RequestChange,
  done: string,
  options: CommonOptions,
): Promise<void> {
  print(options, await connect(options).call('requests.edit', { agent, id, ...body }), `${done} ${id}.`);
}

function setPaused(paused: boolean): (agent: string, id: string | undefined, options: CommonOptions) => Promise<void> {
  const done = paused ? 'Paused' : 'Resumed';
  return async (agent, id, options) => {
    if (id !== undefined) return change(agent, id, { paused }, done, options);
    const queue = await connect(options).call('queue.pause', { agent, paused });
    print(options, queue, `${done} the queue of ${agent}.`);
  };
}

async function resumeLater(agent: string, options: CommonOptions & { at?: string; cancel?: true }): Promise<void> {
  const client = connect(options);
  const queue = await (options.cancel
    ? client.call('queue.cancel_resume', { agent })
    : client.call('queue.resume_at', { agent, at: options.at }));
  const when = queue.resumes_at ? describeTime(queue.resumes_at, Date.now()) : 'now';
  print(options, queue, `The queue of ${agent} ${options.cancel ? 'has no time set to go on' : `resumes ${when}`}.`);
}

async function cancel(agent: string, id: string, options: CommonOptions): Promise<void> {
  print(options, await connect(options).call('requests.cancel', { agent, id }), `Canceled ${id}.`);
}

async function retry(agent: string, id: string, options: CommonOptions): Promise<void> {
  print(options, await connect(options).call('requests.retry', { agent, id }), `Queued ${id} again.`);
}
