/** Reading what has changed where an agent works, and sending it comments on lines. */
import { type Command, Option } from 'commander';
import type { ChangedFile, Comment } from '../shared/review.ts';
import { connect } from './connect.ts';
import { Failure } from './failure.ts';
import { type CommonOptions, fileOption, gatewayCommand, group } from './options.ts';
import { columns, indented, paragraphs, print, printPatch } from './output.ts';
import { readText, type TextOptions } from './text-input.ts';

interface ScopeOptions extends CommonOptions {
  readonly turn?: true;
}

export function reviewCommand(): Command {
  const turn = (): Option => new Option('--turn', "only what changed since the agent's last turn began");
  return group('review', 'read the changes of a pane, a task or a worktree, and comment on them', [
    gatewayCommand('show <what>', 'list the changed files, and the comments that wait').addOption(turn()).action(show),
    gatewayCommand('diff <what>', 'print the changes as a patch').addOption(turn()).action(diff),
    gatewayCommand(
      'comment <what> <file:line> [text]',
      'comment on a line; comments wait until they are sent',
      'review comment api src/retry.ts:12 "This can overflow"',
    )
      .option('--old', 'count the lines as they were, for one that was removed')
      .addOption(fileOption('the comment'))
      .action(comment),
    gatewayCommand('uncomment <what> <comment>', 'take back a comment').action(uncomment),
    gatewayCommand('send <what> [remark]', 'queue the comments for the agent, as one prompt').action(send),
  ]);
}

export function describeFiles(files: readonly ChangedFile[]): string {
  const rows = files.map(({ status, old_path, path, added, removed, is_binary }) => [
    status,
    is_binary ? 'binary' : `+${added} -${removed}`,
    old_path ? `${old_path} → ${path}` : path,
  ]);
  return rows.length > 0 ? columns(rows) : 'No changes.';
}

function describeComments(comments: readonly Comment[]): string {
  return paragraphs(...comments.map(({ id, path, line, text }) => `${id}, on ${path}:${line}\n${indented(text)}`));
}

async function show(id: string, options: ScopeOptions): Promise<void> {
  const review = await connect(options).call('reviews.get', { id, scope: options.turn ? 'turn' : 'all' });
  const heading = `${review.folder}, against ${review.against}`;
  print(options, review, paragraphs(heading, describeFiles(review.files), describeComments(review.comments)));
}

async function diff(id: string, options: ScopeOptions): Promise<void> {
  printPatch(options, await connect(options).call('reviews.diff', { id, scope: options.turn ? 'turn' : 'all' }));
}

async function comment(
  id: string,
  place: string,
  written: string | undefined,
  options: CommonOptions & TextOptions & { old?: true },
): Promise<void> {
  const [, path, line] = /^(.+):(\d+)$/s.exec(place) ?? [];
  if (!path) throw new Failure('usage', `"${place}" names no line. Write it as src/retry.ts:12.`);
  const text = await readText('comment', written, options);
  const side = options.old ? 'old' : 'new';
  const waiting = await connect(options).call('comments.put', { id, path, line: Number(line), side, text });
  print(options, waiting, describeComments(waiting.comments));
}

async function uncomment(id: string, comment: string, options: CommonOptions): Promise<void> {
  const waiting = await connect(options).call('comments.delete', { id, comment });
  print(options, waiting, describeComments(waiting.comments) || 'No comment waits.');
}

async function send(id: string, remark: string | undefined, options: CommonOptions): Promise<void> {
  const sent = await connect(options).call('comments.send', { id, remark });
  print(options, sent, `Queued ${sent.request_id} for ${sent.agent}.`);
}
