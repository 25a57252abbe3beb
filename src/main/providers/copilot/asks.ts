/** Puts Copilot's requests into words for the user. */
import { z } from 'zod';
import { commandAsk, permission, planAsk, questionAsk } from '../asks.ts';
import { headerOf } from '../diffs.ts';
import type { Ask } from '../hook-event.ts';

export type Input = Record<string, unknown>;

const Titled = z.object({ title: z.string() }).transform(({ title }) => title);
/** Only a choice of one has labels. Any other field is answered in the terminal. */
const Labels = z
  .union([
    z.object({ oneOf: z.array(Titled) }).transform(({ oneOf }) => oneOf),
    z.object({ enumNames: z.array(z.string()) }).transform(({ enumNames }) => enumNames),
    z.object({ enum: z.array(z.string()) }).transform((field) => field.enum),
  ])
  .catch([]);
const Form = z.object({ message: z.string(), requestedSchema: z.object({ properties: z.record(z.string(), Labels) }) });

/** The request of a tool that opens its dialog with no permission hook. */
export function toolAsk(tool: string, input: Input): Ask | null {
  if (tool === 'exit_plan_mode') return planAsk({ plan: input.summary });
  const form = tool === 'ask_user' ? Form.safeParse(input).data : undefined;
  if (!form) return null;
  const fields = Object.values(form.requestedSchema.properties);
  const labels = fields.length === 1 ? fields.flat() : [];
  return questionAsk({ questions: [{ question: form.message, options: labels.map((label) => ({ label })) }] });
}

/** The request in a permission hook, which calls every change to a file `edit`, and an MCP tool `server/tool`. */
export function permissionAsk(tool: string, input: Input): Ask | null {
  const { file_path: path, diff } = input;
  if (tool === 'bash') return commandAsk(input);
  if (tool.includes('/')) {
    return permission(`Use ${tool}`, tool.slice(tool.indexOf('/') + 1), JSON.stringify(input, null, 2), 'text');
  }
  if (tool !== 'edit' || typeof path !== 'string' || typeof diff !== 'string') return null;
  const hunks = diff.search(/^@@ /m);
  if (hunks < 0) return null;
  const verb = /^create file mode/m.test(diff.slice(0, hunks)) ? 'Write' : 'Edit';
  return permission(
    `${verb} ${path}`,
    path,
    [...headerOf(path), diff.slice(hunks).replace(/\n$/, '')].join('\n'),
    'diff',
  );
}
