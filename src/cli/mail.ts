import { Argument, type Command } from 'commander';
import type { MessageView } from '../shared/mail.ts';
import { connect } from './connect.ts';
import { type CommonOptions, fileOption, gatewayCommand, group, parseSeconds } from './options.ts';
import { excerpt, fields, indented, localTime, paragraphs, print, table } from './output.ts';
import { readText, type TextOptions } from './text-input.ts';

export function mailCommand(): Command {
  return group('mail', 'send and read mail between agents and you', [
    gatewayCommand('list [agent]', "list your inbox, or an agent's, and mark nothing read").action(list),
    gatewayCommand('read [message...]', 'print your unread mail, or these messages, and mark them read').action(read),
    gatewayCommand(
      'send <to> [body]',
      'send mail to an agent, or to "operator"',
      'mail send api "The schema has changed." --subject Schema',
    )
      .option('-s, --subject <subject>', 'by default the start of the body')
      .addOption(fileOption('the body'))
      .action(send),
    gatewayCommand(
      'notifier <agent>',
      'show or set whether new mail wakes an agent',
      'mail notifier api on --interval 30s',
    )
      .addArgument(new Argument('[setting]').choices(['on', 'off']))
      .option('--interval <time>', 'how long new mail gathers before the one wake-up', parseSeconds)
      .action(notifier),
  ]);
}

function sender({ from, from_role }: MessageView): string {
  return from_role === 'agent' ? `the agent ${from}` : from;
}

async function list(agent: string | undefined, options: CommonOptions): Promise<void> {
  const inbox = await connect(options).call('mail.list', { agent });
  const rows = inbox.messages.map((message) => [
    message.id,
    message.read ? 'read' : 'new',
    localTime(message.sent_at),
    sender(message),
    excerpt(message.subject),
  ]);
  print(options, inbox, table(['MESSAGE', 'STATE', 'SENT', 'FROM', 'SUBJECT'], rows, 'The inbox is empty.'));
}

async function read(ids: string[], options: CommonOptions): Promise<void> {
  const unread = await connect(options).call('mail.read', ids.length > 0 ? { ids } : {});
  // Each body is indented, so that it cannot pass for the heading of another message.
  const blocks = unread.messages.flatMap((message) => [
    fields({ From: sender(message), Sent: localTime(message.sent_at), Subject: message.subject }),
    indented(message.body),
  ]);
  print(options, unread, paragraphs(...blocks) || 'There is no unread mail.');
}

async function send(
  to: string,
  text: string | undefined,
  options: CommonOptions & TextOptions & { subject?: string },
): Promise<void> {
  const body = await readText('body', text, options);
  const message = { to, subject: options.subject ?? excerpt(body), body };
  const sent = await connect(options).call('mail.send', message);
  print(options, sent, `Sent ${sent.id} to ${sent.to}.`);
}

async function notifier(
  agent: string,
  setting: 'on' | 'off' | undefined,
  options: CommonOptions & { interval?: number },
): Promise<void> {
  const client = connect(options);
  const view = await (setting || options.interval
    ? client.call('notifier.set', { agent, enabled: setting !== 'off', interval_seconds: options.interval })
    : client.call('notifier.get', { agent }));
  print(
    options,
    view,
    view.enabled ? `New mail wakes ${agent} after ${view.interval_seconds}s.` : `Mail does not wake ${agent}.`,
  );
}
