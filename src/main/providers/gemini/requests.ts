/** Gemini CLI's questions and plans, as asks. */
import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { orElse } from '../../terminal/or-else.ts';
import { readBytes } from '../agent-files.ts';
import { formOf, questionAsk } from '../asks.ts';
import { areDistinct } from '../form-pages.ts';
import type { Ask } from '../hook-event.ts';
import type { ToolCall } from '../hook-payload.ts';

type Input = ToolCall['tool_input'];

const MAX_PLAN_BYTES = 1024 * 1024;

/** Gemini draws a question's own options only if its type is `choice`. */
const Question = z
  .looseObject({ type: z.string().catch('choice'), placeholder: z.string().catch('') })
  .transform((question) => {
    const { type } = question;
    const placeholder = question.placeholder || (type === 'text' ? 'Enter your response' : 'Enter a custom value');
    if (type === 'choice') return { ...question, placeholder };
    const options = type === 'yesno' ? [{ label: 'Yes' }, { label: 'No' }] : [];
    return { ...question, placeholder, options, multiSelect: false };
  });
const Questions = z.object({ questions: z.array(Question) });

export function formAsk(given: Input): Ask {
  const { data } = Questions.safeParse(given);
  const input = { ...given, ...data };
  const questions = formOf(input);
  if (!data || !areDistinct(questions)) return questionAsk(input);
  return { ...questionAsk(input), questions, placeholders: data.questions.map(({ placeholder }) => placeholder) };
}

/** By default a conversation's plans are kept beside the folder of chats, under the conversation's id. */
export function plansFolder(transcript: string | null, session: string | null): string | null {
  return transcript && session ? join(dirname(dirname(transcript)), session, 'plans') : null;
}

/** The call only names the plan's file. Null if that is elsewhere, and then the card has what the dialog shows. */
export function planInFolder(folder: string, { plan_filename: name }: Input): Ask | null {
  if (typeof name !== 'string' || name !== basename(name)) return null;
  const file = join(folder, name);
  const detail = orElse(() => {
    const { size } = statSync(file);
    return size > MAX_PLAN_BYTES ? '' : readBytes(file, 0, size).toString().trim();
  }, '');
  return detail
    ? { kind: 'plan', title: 'Review the plan', subject: '', detail, format: 'markdown', options: [] }
    : null;
}
