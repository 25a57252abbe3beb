/** Reopening closed panes, and searching, resuming and clearing past conversations. */
import type { Command } from 'commander';
import type { FoundConversation, Reopened } from '../shared/history.ts';
import { Refusal } from '../shared/refusal.ts';
import { listAgents } from './agents.ts';
import type { Client } from './client.ts';
import { connect } from './connect.ts';
import { Failure } from './failure.ts';
import { type CommonOptions, gatewayCommand, group, parseCount } from './options.ts';
import { excerpt, fields, indented, localTime, note, paragraphs, print, table } from './output.ts';

/** An agent that has neither come up nor exited by now is left to it. */
const START_MS = 20_000;

export function historyCommands(): Command[] {
  const limit = ['-n, --limit <count>', 'how many conversations at most', parseCount] as const;
  return [
    gatewayCommand(
      'reopen [pane]',
      'reopen the last closed pane, or this one, in its conversation',
      'reopen api',
    ).action(reopen),
    group('history', 'search, resume and clear past conversations', [
      gatewayCommand('list', 'list the latest conversations')
        .option(...limit)
        .action((options: CommonOptions) => search([], options)),
      gatewayCommand('search <words...>', 'find past prompts and replies', 'history search flaky login')
        .option(...limit)
        .action(search),
      gatewayCommand('show <conversation>', "print a conversation's prompts and replies").action(show),
      gatewayCommand('resume <conversation>', 'resume a conversation, unless a pane has it open').action(resume),
      gatewayCommand('closed', 'list the panes that can be reopened').action(listClosed),
      gatewayCommand('clear [conversation]', 'erase one conversation, or the whole history', 'history clear --all')
        .option('--all', "every conversation, the closed panes and the palette's earlier prompts")
        .action(clear),
    ]),
  ];
}

async function search(words: string[], options: CommonOptions & { limit?: number }): Promise<void> {
  const found = await connect(options).call('history.list', { query: words.join(' '), limit: options.limit });
  const rows = found.conversations.map((each) => [
    each.id,
    localTime(each.updated_at),
    each.name,
    each.cwd,
    gist(each),
  ]);
  const none = words.length > 0 ? 'Nothing matches.' : 'The history is empty.';
  print(options, found, table(['CONVERSATION', 'LAST USED', 'NAME', 'FOLDER', 'TEXT'], rows, none));
  if (!found.enabled) note(options, 'The history is switched off in the settings, so nothing is added to it.');
}

function gist({ title, match }: FoundConversation): string {
  return excerpt(match ? match.snippet.map(({ text }) => text).join('') : title);
}

async function show(id: string, options: CommonOptions): Promise<void> {
  const past = await connect(options).call('history.get', { id });
  // Each text is indented, so that it cannot pass for the heading of another message.
  const messages = past.messages.map(
    ({ role, at, text }) => `${role === 'prompt' ? 'Prompt' : 'Reply'}, ${localTime(at)}\n${indented(text)}`,
  );
  print(options, past, paragraphs(fields({ Name: past.name, Agent: past.label, Folder: past.cwd }), ...messages));
}

async function listClosed(options: CommonOptions): Promise<void> {
  const list = await connect(options).call('closed.list', {});
  const rows = list.closed.map(({ id, name, profile, closed_at, cwd, title }) => [
    id,
    name,
    profile,
    localTime(closed_at),
    cwd,
    title && excerpt(title),
  ]);
  print(
    options,
    list,
    table(['PANE', 'NAME', 'PROFILE', 'CLOSED', 'FOLDER', 'TITLE'], rows, 'No pane can be reopened.'),
  );
}

async function reopen(pane: string | undefined, options: CommonOptions): Promise<void> {
  const client = connect(options);
  await report(client, await client.call('closed.reopen', { pane }), options);
}

async function resume(id: string, options: CommonOptions): Promise<void> {
  const client = connect(options);
  await report(client, await client.call('history.resume', { id }), options);
}

/** Only the agent knows whether it still has the conversation, and it tells by coming up or by exiting. */
async function report(client: Client, reopened: Reopened, options: CommonOptions): Promise<void> {
  const { id, name, already_open } = reopened;
  if (already_open) return print(options, reopened, `The conversation is open in ${name}.`);
  const signal = AbortSignal.timeout(START_MS);
  await client.call('agents.wait', { agent: id, until: 'attention' }, signal).catch((error: unknown) => {
    if (!(error instanceof Refusal || signal.aborted)) throw error;
  });
  const failure = (await listAgents(client)).find((agent) => agent.id === id)?.failure;
  if (failure) throw new Failure('error', `${name} is open again, but has stopped. ${failure}`, reopened, 'conflict');
  print(options, reopened, `Reopened ${name}.`);
}

async function clear(id: string | undefined, options: CommonOptions & { all?: true }): Promise<void> {
  if ((id === undefined) === !options.all) throw new Failure('usage', 'Name one conversation, or give --all.');
  const client = connect(options);
  if (id === undefined) print(options, await client.call('history.clear', {}), 'The history is cleared.');
  else print(options, await client.call('history.forget', { id }), `Erased ${id}.`);
}
