/** opencode's requests in words for the user, and which dialog is whose. */
import { basename } from 'node:path';
import { commandAsk, permission, planAsk, questionAsk } from '../asks.ts';
import { shows as showsSubject } from '../dialog.ts';
import type { Ask } from '../hook-event.ts';
import { type Dialog, squash } from '../reading.ts';
import type { Payload } from './payload.ts';

type Input = Payload['args'];

/** The offer to leave plan mode is put as a question. */
export const PLAN_OFFER = /^Plan at .* is complete\. Would you like to switch/s;

/** A wildcard for the part of a dialog's heading that the request does not tell. No path or pattern contains it. */
const GAP = '\0';

/** Each kind of request's title, and its dialog's heading. */
const WORDINGS = new Map<string, (input: Input) => [title: string, heading: string]>([
  ['read', ({ filePath = '' }) => [`Read ${filePath}`, `Read ${GAP}${basename(String(filePath))}`]],
  ['glob', ({ pattern }) => ['Find files', `Glob "${pattern}"`]],
  ['grep', ({ pattern }) => ['Search in files', `Grep "${pattern}"`]],
  ['webfetch', ({ url }) => ['Fetch a page', `WebFetch ${url}`]],
  ['websearch', ({ query }) => ['Search the web', `${GAP}"${query}"`]],
  ['task', () => ['Start a sub-agent', `${GAP} Task`]],
  ['external_directory', () => ['Work outside the project', `Access external directory ${GAP}`]],
  ['doom_loop', () => ['Repeat the same call again', 'Continue after repeated failures']],
]);

/** `args` is the input of the call that asks, which says more than some requests do. */
export function permissionAskOf({ permission: kind, metadata, patterns }: Payload, args: Input | undefined): Ask {
  const input = args ?? metadata;
  const exact = kind === 'bash' ? commandAsk({ ...input, ...metadata }) : kind === 'edit' ? editAsk(metadata) : null;
  if (exact) return exact;
  const texts = Object.fromEntries(Object.entries(input).filter(([, value]) => typeof value === 'string'));
  const [title, heading] = WORDINGS.get(kind)?.(texts) ?? [`Use ${kind}`, `Call tool ${kind}`];
  const scope = patterns.filter((pattern) => pattern !== '*');
  return permission(title, heading, [...scope, JSON.stringify(input, null, 2)].join('\n'), 'text');
}

export function questionAskOf({ questions }: Payload): Ask {
  const ask = questionAsk({
    questions: questions.map((question) => ({ ...question, multiSelect: question.multiple })),
  });
  return PLAN_OFFER.test(ask.subject) ? planAsk({ plan: ask.subject }) : ask;
}

export function shows(dialog: Dialog, ask: Ask): boolean {
  if (dialog.subject?.kind === 'files') return ask.format === 'diff' && showsSubject(dialog, ask);
  if (dialog.subject?.kind !== 'tool') return showsSubject(dialog, ask);
  if (ask.kind !== 'permission' || ask.format !== 'text') return false;
  const heading = squash(dialog.subject.heading);
  const [start = '', end] = squash(ask.subject).split(GAP);
  return end === undefined ? heading === start : heading.startsWith(start) && heading.endsWith(end);
}

function editAsk({ filepath, diff }: Input): Ask | null {
  if (typeof filepath !== 'string' || typeof diff !== 'string') return null;
  return permission(`Edit ${filepath}`, filepath, diff.replace(/^Index: .*\n=+\n/gm, '').replace(/\n$/, ''), 'diff');
}
