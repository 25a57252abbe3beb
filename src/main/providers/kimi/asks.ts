/** Kimi Code's requests in words for the user, with the answers that only a request's hook can describe exactly. */
import { isAbsolute, relative, resolve } from 'node:path';
import { z } from 'zod';
import type { DecisionOption } from '../../../shared/decisions.ts';
import {
  type AskReader,
  askOf,
  commandAsk,
  editAsk,
  FOR_SESSION,
  formOf,
  planAsk,
  questionAsk,
  writeAsk,
} from '../asks.ts';
import { shows as showsSubject } from '../dialog.ts';
import type { Ask } from '../hook-event.ts';
import type { ToolCall } from '../hook-payload.ts';
import type { Dialog } from '../reading.ts';
import { questionShown } from '../tabbed-form.ts';
import { outsideFolder } from '../warnings.ts';

/** Kimi tells waiting commands apart by this many characters, when one of them is approved for the session. */
const COMPARED_LENGTH = 50;
const LEAVES_PLAN_MODE = 'Leaves plan mode. Edits and commands are asked about as they were before it';

export const PlanReview = z.object({
  plan: z.string(),
  options: z.array(z.object({ label: z.string(), description: z.string().catch('') })).catch([]),
});

const ASKS = new Map<string, AskReader>([
  ['Bash', commandAsk],
  ['Edit', editAsk],
  ['Write', writeAsk],
]);

export function permissionAskOf(call: ToolCall, folder: string | null): Ask {
  const ask = askOf(call, ASKS);
  const scope = sessionScope(call.tool_name, ask);
  const forSession = scope ? [{ ...FOR_SESSION, grants: scope }] : [];
  const options = [...ask.options, ...forSession];
  if (ask.format !== 'command') return { ...ask, options };
  const { description, cwd } = call.tool_input;
  const reason = typeof description === 'string' && description !== '' ? description : null;
  return { ...ask, options, reason, ...(typeof cwd === 'string' && placeOf(ask, cwd, folder)) };
}

/** What Kimi's "Approve for this session" covers. Each tool has a rule of its own, so it is null for the others. */
function sessionScope(tool: string, { format, subject }: Ask): string | null {
  const lasting = 'for the rest of this conversation, even once resumed';
  if (format === 'diff') return `Every ${tool === 'Write' ? 'write to' : 'edit of'} this file, ${lasting}`;
  if (format !== 'command') return null;
  const waiting = `. Also any command that is already waiting and has the same first ${COMPARED_LENGTH} characters`;
  return `Exactly this command, in any folder, ${lasting}${subject.length > COMPARED_LENGTH ? waiting : ''}`;
}

/** A command may name a folder to run in. */
function placeOf({ title }: Ask, cwd: string, folder: string | null): Partial<Ask> {
  const path = folder ? relative(folder, resolve(folder, cwd)) : cwd;
  if (path === '') return {};
  const isOutside = folder !== null && (isAbsolute(path) || /^\.\.(?:[/\\]|$)/.test(path));
  return isOutside ? { title: `${title} in ${cwd}`, warnings: [outsideFolder(cwd)] } : { title: `${title} in ${path}` };
}

/** A plan with several approaches is approved by the number of one. Kimi ignores a single approach. */
export function planAskOf({ plan, options }: z.infer<typeof PlanReview>): Ask {
  const approaches = options.length > 1 ? options : [];
  const approvals = approaches.map(
    ({ label }, index): DecisionOption => ({
      id: String(index + 1),
      label: `Approve: ${label}`,
      grants: LEAVES_PLAN_MODE,
    }),
  );
  const listed = approaches.map(
    ({ label, description }, index) => `${index + 1}. ${label}${description && `: ${description}`}`,
  );
  return {
    ...planAsk({ plan: listed.length > 0 ? `${plan.trimEnd()}\n\n## Approaches\n\n${listed.join('\n')}` : plan }),
    format: 'markdown',
    options: [
      ...(approvals.length > 0 ? approvals : [{ id: 'allow', label: 'Approve', grants: LEAVES_PLAN_MODE }]),
      { id: 'deny', label: 'Send back', takes_message: true },
    ],
  };
}

export function questionAskOf(input: ToolCall['tool_input']): Ask {
  return { ...questionAsk(input), questions: formOf(input) };
}

/** Every page of a form is that form's dialog. */
export function shows(dialog: Dialog, ask: Ask): boolean {
  return showsSubject(dialog, ask) || questionShown(dialog, ask) >= 0;
}
