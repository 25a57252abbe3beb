/** What Codex asks of the user, from its hooks and from the conversation's file, which says what the hooks leave out. */
import { statSync } from 'node:fs';
import { z } from 'zod';
import { orElse } from '../../terminal/or-else.ts';
import { readBytes } from '../agent-files.ts';
import { type AskReader, askOf, commandAsk, formOf, permission, questionAsk } from '../asks.ts';
import { areDistinct } from '../form-pages.ts';
import type { Ask } from '../hook-event.ts';
import type { ToolCall } from '../hook-payload.ts';
import { LEAVES_SANDBOX, reachesNetwork } from '../warnings.ts';
import { patchAsk } from './patch.ts';

type Input = ToolCall['tool_input'];

/** The records that matter are among the newest in the conversation's file. */
const TAIL_BYTES = 512 * 1024;
/** One digit must pick each option, and Codex adds an option of its own. */
const MAX_OPTIONS = 8;

const CallRecord = z.object({ payload: z.object({ call_id: z.string(), arguments: z.string() }) });
const PlanRecord = z.object({
  payload: z.object({ turn_id: z.string(), item: z.object({ type: z.literal('Plan'), text: z.string() }) }),
});

export function permissionAsk(
  request: ToolCall & { cwd: string | null; transcript_path: string | null },
  call: string,
  folder: string | null,
): Ask {
  const readers = new Map<string, AskReader>([
    ['Bash', (input) => networkAsk(input) ?? shellAsk(input, argumentsOf(call, request.transcript_path))],
    ['apply_patch', ({ command }) => (typeof command === 'string' ? patchAsk(command, folder, request.cwd) : null)],
  ]);
  return askOf(request, readers);
}

/** A question takes one option, or the user's own words. */
export function formAsk(input: Input): Ask {
  const questions = formOf(input).map((question) => ({ ...question, multiple: false }));
  const fit = questions.every(({ options }) => options.length > 0 && options.length <= MAX_OPTIONS);
  return { ...questionAsk(input), ...(fit && areDistinct(questions) && { questions }) };
}

/** The plan that this turn proposed. No hook carries it, and the screen may show only its end. */
export function proposedPlan(file: string | null, turn: string | null): Ask | null {
  const plan = recordsWith('"type":"Plan"', PlanRecord, file).findLast(({ payload }) => payload.turn_id === turn);
  if (!plan) return null;
  const detail = plan.payload.item.text.trim();
  return { kind: 'plan', title: 'Review the plan', subject: '', detail, format: 'markdown', options: [] };
}

/**
 * The hook's `description` is the model's `justification`, or Codex's own words about a retry. Only the call's
 * arguments say whether it leaves the sandbox. Without them, a justification is taken to mean that it does.
 */
function shellAsk(input: Input, given: Input | null): Ask | null {
  const ask = commandAsk(input);
  const reason = typeof input.description === 'string' && input.description !== '' ? input.description : null;
  const isRetry = /\bwithout sandbox\b/.test(reason ?? '');
  const leaves = isRetry || (given ? given.sandbox_permissions === 'require_escalated' : reason !== null);
  return ask && { ...ask, reason, warnings: leaves ? [LEAVES_SANDBOX] : [] };
}

/** When a running command wants to reach a host, the hook describes the command but the dialog names only the host. */
function networkAsk({ command, description }: Input): Ask | null {
  const [, target, host] = /^network-access ((?:[\w-]+:\/\/)?(\S+):\d+)$/.exec(String(description)) ?? [];
  if (!host) return null;
  return { ...permission(`Reach ${host}`, host, `${target}\n${command}`, 'text'), warnings: [reachesNetwork(host)] };
}

function argumentsOf(call: string, file: string | null): Input | null {
  const record = recordsWith(call, CallRecord, file).find(({ payload }) => payload.call_id === call);
  return record
    ? orElse(() => z.record(z.string(), z.unknown()).parse(JSON.parse(record.payload.arguments)), null)
    : null;
}

/** The newest records that have this text and this shape, oldest first. */
function recordsWith<Shape>(text: string, shape: z.ZodType<Shape>, file: string | null): Shape[] {
  if (file === null) return [];
  const tail = orElse(() => readBytes(file, Math.max(statSync(file).size - TAIL_BYTES, 0), TAIL_BYTES).toString(), '');
  return tail
    .split('\n')
    .filter((line) => line.includes(text))
    .flatMap((line) => orElse(() => [shape.parse(JSON.parse(line))], []));
}
