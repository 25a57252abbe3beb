/** What Claude Code's calls ask of the user, before anything is known of how they can be answered. */
import { type AskReader, commandAsk, editAsk, permission, planAsk, questionAsk, writeAsk } from '../asks.ts';
import type { Ask } from '../hook-event.ts';
import type { ToolCall } from '../hook-payload.ts';
import { LEAVES_SANDBOX, reachesNetwork } from '../warnings.ts';

type Input = ToolCall['tool_input'];

export const ASKS = new Map<string, AskReader>([
  ['Bash', bashAsk],
  ['Edit', editAsk],
  ['Write', writeAsk],
  ['Read', readAsk],
  ['WebFetch', fetchAsk],
  ['AskUserQuestion', questionAsk],
  ['ExitPlanMode', planAsk],
]);

function bashAsk(input: Input): Ask | null {
  const ask = commandAsk(input);
  const reason = typeof input.description === 'string' && input.description !== '' ? input.description : null;
  return ask && { ...ask, reason, warnings: input.dangerouslyDisableSandbox === true ? [LEAVES_SANDBOX] : [] };
}

function readAsk({ file_path: path }: Input): Ask | null {
  return typeof path === 'string' ? { ...permission(`Read ${path}`, 'Read', path, 'text'), path } : null;
}

function fetchAsk({ url, prompt }: Input): Ask | null {
  if (typeof url !== 'string') return null;
  const reason = typeof prompt === 'string' ? prompt : null;
  return {
    ...permission('Fetch a page', 'WebFetch', url, 'text'),
    reason,
    warnings: [reachesNetwork(URL.parse(url)?.host)],
  };
}
