/** Prompts and keys, all of which pass the interlock. */
import { type Command, Option } from 'commander';
import type { AgentView } from '../shared/agents.ts';
import { newId } from '../shared/ids.ts';
import type { AdmissionPolicy, PromptRequest } from '../shared/prompts.ts';
import type { TurnOutcome } from '../shared/waits.ts';
import { describeSubmission } from '../shared/wording.ts';
import { findAgent } from './agents.ts';
import type { Client } from './client.ts';
import { connect } from './connect.ts';
import { Failure } from './failure.ts';
import { type CommonOptions, fileOption, gatewayCommand, timeoutOption } from './options.ts';
import { note, print } from './output.ts';
import { type PictureOptions, pictureOption, withPictures } from './pictures.ts';
import { enqueue, replyToRequest } from './requests.ts';
import { readText, type TextOptions } from './text-input.ts';
import { letSettle, type WaitOptions, waiting } from './waiting.ts';

interface SubmitOptions extends CommonOptions, WaitOptions {
  readonly policy?: AdmissionPolicy;
  readonly wait?: true;
}

const POLICIES: AdmissionPolicy[] = ['ready_only', 'if_no_pending', 'always'];

export function sendCommands(): Command[] {
  const sending = gatewayCommand(
    'send <agent> [prompt]',
    'send a prompt from an argument, a file or standard input',
    'send api "Run the tests"',
    'send api --queue --file next.md',
    'send api --wait --timeout 10m < question.md',
  )
    .addOption(fileOption('the prompt'))
    .addOption(pictureOption())
    .addOption(new Option('-q, --queue', 'put it in the durable queue, for a turn of its own').conflicts('policy'))
    .option('--request-id <id>', 'the same prompt with the same id is sent once, however often this is run');
  const resuming = gatewayCommand('resume <agent>', 'press the Enter that a parked prompt still lacks', 'resume api');
  return [
    withSubmitOptions(sending, 'ready_only').action(send),
    withSubmitOptions(resuming, 'the one it was sent with').action(resume),
    gatewayCommand('discard <agent>', "clear a parked prompt from the agent's input box", 'discard api').action(
      discard,
    ),
    gatewayCommand('interrupt <agent>', "end an agent's turn, once no decision is pending", 'interrupt api').action(
      interrupt,
    ),
    gatewayCommand('keys <agent> <sequence>', 'press keys, but never on a dialog', "keys api '<[Up]><[C-u]>'")
      .option('--literal', 'take tokens such as <[Enter]> as text')
      .action(keys),
  ];
}

function withSubmitOptions(command: Command, usualPolicy: string): Command {
  return command
    .addOption(new Option('--policy <policy>', `when it may go in; by default ${usualPolicy}`).choices(POLICIES))
    .option('-w, --wait', "wait for this prompt's own turn, and print the reply")
    .addOption(timeoutOption().implies({ wait: true }));
}

async function send(
  name: string,
  text: string | undefined,
  options: SubmitOptions & TextOptions & PictureOptions & { queue?: true; requestId?: string },
): Promise<void> {
  const written = await readText('prompt', text, options);
  const client = connect(options);
  const prompt = await withPictures(client, written, options);
  // With an id, the call can be made again if a change of core cuts it off.
  if (!options.queue) return submit(name, { prompt, client_request_id: options.requestId ?? newId('cli') }, options);

  const agent = await findAgent(client, name);
  const accepted = await enqueue(client, agent.id, prompt, options.requestId);
  if (options.wait)
    return printReply(agent, await replyToRequest(client, agent, accepted.request_id, options), options);
  if (agent.queue.paused) note(options, `The queue of ${agent.name} is paused. ${agent.queue.paused}`);
  print(options, accepted, `Queued ${accepted.request_id} for ${agent.name}.`);
}

function resume(name: string, options: SubmitOptions): Promise<void> {
  return submit(name, null, options);
}

/** With no prompt, it resumes the parked one. */
async function submit(
  name: string,
  prompt: Pick<PromptRequest, 'prompt' | 'client_request_id'> | null,
  options: SubmitOptions,
): Promise<void> {
  const client = connect(options);
  const agent = await findAgent(client, name);
  if (options.wait && !agent.is_agent)
    throw new Failure('usage', `${agent.name} is a plain shell, which has no turn to wait for. Nothing was sent.`);
  const request = { agent: agent.id, admission_policy: options.policy };
  const sent = await (prompt
    ? client.call('prompts.send', { ...request, ...prompt })
    : client.call('prompts.resume', request));
  const { id, state } = sent.submission;
  if (options.wait) return printReply(agent, await replyToSubmission(client, agent, id, options), options);

  const words = describeSubmission(state, agent.name);
  if (state !== 'confirmed') throw new Failure('unconfirmed', words, { submission_id: id });
  print(options, sent, words);
}

async function replyToSubmission(
  client: Client,
  agent: AgentView,
  id: string,
  options: WaitOptions,
): Promise<TurnOutcome> {
  const details = { submission_id: id };
  const wait = {
    what: `${agent.name} to finish its turn`,
    details,
    concerns: (agentId: string) => agentId === agent.id,
  };
  const outcome = await waiting(client, options, wait, (signal) => client.call('submissions.wait', { id }, signal));
  await letSettle(client, agent.id);
  if (outcome.state === 'completed') return { ...details, ...outcome };
  const kind = outcome.state === 'unconfirmed' ? 'unconfirmed' : 'failed';
  throw new Failure(kind, outcome.detail ?? outcome.state, { ...details, state: outcome.state });
}

function printReply({ name }: AgentView, ended: { reply: string | null }, options: CommonOptions): void {
  if (ended.reply === null)
    note(options, `${name} finished, and no reply was reported. \`interlock read\` shows its screen.`);
  print(options, ended, ended.reply ?? '');
}

async function discard(agent: string, options: CommonOptions): Promise<void> {
  const done = await connect(options).call('prompts.discard', { agent });
  print(options, done, describeSubmission(done.submission.state, agent));
}

async function interrupt(agent: string, options: CommonOptions): Promise<void> {
  const accepted = await connect(options).call('requests.add', { agent, kind: 'interrupt' });
  print(options, accepted, `Asked ${agent} to stop (${accepted.request_id}).`);
}

async function keys(agent: string, sequence: string, options: CommonOptions & { literal?: true }): Promise<void> {
  const done = await connect(options).call('keys.send', { agent, sequence, escape_special_keys: options.literal });
  print(options, done, `Pressed the keys in ${agent}.`);
}
