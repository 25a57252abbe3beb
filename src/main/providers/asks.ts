/** Puts a tool call's input into words for the user. Input of a shape we do not know is shown whole, as JSON. */
import { z } from 'zod';
import { type Question as FormQuestion, PERMISSION_OPTIONS } from '../../shared/decisions.ts';
import { pieceDiff } from './diffs.ts';
import type { Ask } from './hook-event.ts';
import type { ToolCall } from './hook-payload.ts';

type Input = ToolCall['tool_input'];

/** Reads one tool's input, or gives null when it has another shape. */
export type AskReader = (input: Input) => Ask | null;

export const FOR_SESSION = { id: 'allow_session', label: 'Allow for this session' };
export const ALL_EDITS = { id: 'allow_edits', label: 'Accept all edits' };

export function askOf(call: ToolCall, readers: ReadonlyMap<string, AskReader>): Ask {
  const { tool_name: tool, tool_input: input } = call;
  return readers.get(tool)?.(input) ?? permission(`Use ${tool}`, tool, JSON.stringify(input, null, 2), 'text');
}

export function permission(title: string, subject: string, detail: string, format: Ask['format']): Ask {
  return { kind: 'permission', title, subject, detail, format, options: PERMISSION_OPTIONS };
}

export function commandAsk({ command }: Input): Ask | null {
  return typeof command === 'string' ? permission('Run a command', command, command, 'command') : null;
}

export function editAsk({ file_path, path = file_path, old_string, new_string, replace_all }: Input): Ask | null {
  if (typeof path !== 'string' || typeof old_string !== 'string' || typeof new_string !== 'string') return null;
  const title = replace_all === true ? `Edit every match in ${path}` : `Edit ${path}`;
  const change = { kind: 'replace', old: old_string, text: new_string, everywhere: replace_all === true } as const;
  return { ...permission(title, path, pieceDiff(path, old_string, new_string), 'diff'), path, change };
}

export function writeAsk({ file_path, path = file_path, content, mode }: Input): Ask | null {
  if (typeof path !== 'string' || typeof content !== 'string') return null;
  const change = { kind: mode === 'append' ? 'append' : 'write', text: content } as const;
  const title = `${mode === 'append' ? 'Append to' : 'Write'} ${path}`;
  return { ...permission(title, path, pieceDiff(path, '', content), 'diff'), path, change };
}

/** Approving a plan also picks a permission mode, so each provider adds its own options. */
export function planAsk({ plan }: Input): Ask {
  const detail = typeof plan === 'string' ? plan : '';
  return { kind: 'plan', title: 'Review the plan', subject: '', detail, format: 'markdown', options: [] };
}

const Question = z.object({
  question: z.string(),
  header: z.string().catch(''),
  options: z.array(z.object({ label: z.string(), description: z.string().catch('') })).catch([]),
  multiSelect: z.boolean().catch(false),
  multi_select: z.boolean().catch(false),
});
const Questions = z.array(Question).catch([]);

export function questionAsk(input: Input): Ask {
  const questions = Questions.parse(input.questions);
  const [first] = questions;
  const isOneChoice = first && questions.length === 1 && !first.multiSelect && !first.multi_select;
  return {
    kind: 'question',
    title: first && questions.length === 1 ? first.question : 'Answer questions',
    subject: first?.question ?? '',
    detail: first ? questions.map(describeQuestion).join('\n\n') : JSON.stringify(input, null, 2),
    format: 'text',
    options: isOneChoice ? first.options.map(({ label }, index) => ({ id: String(index + 1), label })) : [],
  };
}

/** The questions of a call as a form, for a provider that can give a form's answers to its agent. */
export function formOf(input: Input): FormQuestion[] {
  return Questions.parse(input.questions).map(({ question: text, header, options, multiSelect, multi_select }) => ({
    text,
    header,
    options,
    multiple: multiSelect || multi_select,
    free_text: true,
  }));
}

function describeQuestion({ question, options }: z.infer<typeof Question>): string {
  const rows = options.map(({ label, description }, i) => `${i + 1}. ${label}${description && `: ${description}`}`);
  return [question, ...rows].join('\n');
}
