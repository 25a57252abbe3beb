/** opencode's requests in words for the user, and which dialog is whose. */
import { basename } from 'node:path';
import { ALL_EDITS, commandAsk, FOR_SESSION, formOf, permission, planAsk, questionAsk } from '../asks.ts';
import { shows as showsSubject } from '../dialog.ts';
import type { Ask } from '../hook-event.ts';
import { type Dialog, squash } from '../reading.ts';
import { questionShown } from '../tabbed-form.ts';
import { outsideFolder, reachesNetwork } from '../warnings.ts';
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

/** What each kind of request is called in "Every …", where "Allow always" covers all of that kind. */
const KINDS = new Map([
  ['bash', 'command'],
  ['edit', 'edit and write of any file'],
  ['read', 'read of any file'],
  ['glob', 'search for files'],
  ['grep', 'search in files'],
  ['webfetch', 'fetch of any page'],
  ['websearch', 'web search'],
  ['task', 'start of a sub-agent'],
  ['external_directory', 'path outside the project'],
  ['doom_loop', 'repeated call'],
]);

/** `args` is the input of the call that asks, which says more than some requests do. */
export function permissionAskOf(payload: Payload, args: Input | undefined): Ask {
  const ask = wordedAsk(payload, args ?? payload.metadata);
  const grants = sessionScope(payload);
  const description = payload.permission === 'bash' ? args?.description : null;
  return {
    ...ask,
    reason: typeof description === 'string' && description !== '' ? description : null,
    warnings: warningsOf(payload),
    options: [
      ...ask.options.map((option) => (option.id === 'deny' ? { ...option, takes_message: true } : option)),
      ...(grants ? [{ ...(payload.permission === 'edit' ? ALL_EDITS : FOR_SESSION), grants }] : []),
    ],
  };
}

/** opencode keeps "Allow always" only in memory, as rules that come after those of its settings and so overrule them. */
function sessionScope({ permission: kind, always }: Payload): string | null {
  if (always.length === 0) return null;
  const patterns = always.includes('*') ? '' : ` that matches ${always.map((each) => `“${each}”`).join(' or ')}`;
  const covered = `Every ${KINDS.get(kind) ?? `use of ${kind}`}${patterns}`;
  return `${covered}, in all conversations until opencode exits, even where its settings would deny it`;
}

function warningsOf({ permission: kind, patterns }: Payload): string[] {
  if (kind === 'external_directory') return patterns.map((pattern) => outsideFolder(pattern.replace(/[/\\]\*$/, '')));
  if (kind === 'webfetch') return [reachesNetwork(URL.parse(patterns[0] ?? '')?.host)];
  return kind === 'websearch' ? [reachesNetwork()] : [];
}

function wordedAsk({ permission: kind, metadata, patterns }: Payload, input: Input): Ask {
  const exact = kind === 'bash' ? commandAsk({ ...input, ...metadata }) : kind === 'edit' ? editAsk(metadata) : null;
  if (exact) return exact;
  const texts = Object.fromEntries(Object.entries(input).filter(([, value]) => typeof value === 'string'));
  const [title, heading] = WORDINGS.get(kind)?.(texts) ?? [`Use ${kind}`, `Call tool ${kind}`];
  const scope = patterns.filter((pattern) => pattern !== '*');
  return permission(title, heading, [...scope, JSON.stringify(input, null, 2)].join('\n'), 'text');
}

/** A plan's options are those of its dialog, since keys answer it. */
export function questionAskOf({ questions, plan }: Payload): Ask {
  const input = { questions: questions.map((question) => ({ ...question, multiSelect: question.multiple })) };
  const ask = questionAsk(input);
  if (PLAN_OFFER.test(ask.subject))
    return { ...planAsk({ plan: plan || ask.subject }), format: 'markdown', options: [] };
  const form = formOf(input).map((question, index) => ({ ...question, free_text: questions[index]?.custom !== false }));
  return { ...ask, questions: form };
}

/** The page that submits a form lists the answers under their questions' headers. */
export function isReviewOf({ kind, detail }: Dialog, { questions: [first] = [] }: Ask): boolean {
  return kind === 'question' && first !== undefined && squash(detail).startsWith(squash(`Review ${first.header}:`));
}

export function shows(dialog: Dialog, ask: Ask): boolean {
  if (questionShown(dialog, ask) >= 0 || isReviewOf(dialog, ask)) return true;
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
