/** A permission's notification describes its dialog, and names neither the call nor, mostly, the tool. */
import { basename } from 'node:path';
import { z } from 'zod';
import { commandAsk, permission, questionAsk } from '../asks.ts';
import type { Ask } from '../hook-event.ts';
import { maybeText, type ToolCall } from '../hook-payload.ts';

export const Details = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('exec'), command: z.string() }),
    z.object({ type: z.literal('edit'), filePath: z.string(), fileDiff: z.string(), originalContent: maybeText }),
    z.object({ type: z.literal('mcp'), serverName: z.string(), toolName: z.string() }),
    z.object({ type: z.literal('info'), title: z.string(), prompt: z.string(), urls: z.array(z.string()).catch([]) }),
    z.object({ type: z.literal(['ask_user', 'exit_plan_mode', 'sandbox_expansion', 'other']) }),
  ])
  .catch({ type: 'other' });
export type Details = z.infer<typeof Details>;

export const Call = z.object({
  mcp_context: z.object({ server_name: z.string(), tool_name: z.string() }).nullable().catch(null),
});
export type Call = ToolCall & z.infer<typeof Call>;

/** Only a choice draws the options that it comes with. */
const Question = z.looseObject({ type: z.string().catch('choice') }).transform((question) => {
  if (question.type === 'choice') return question;
  return { ...question, options: question.type === 'yesno' ? [{ label: 'Yes' }, { label: 'No' }] : [] };
});
const Questions = z.object({ questions: z.array(Question) });

export function mayBeAbout(details: Details, { tool_name: tool, tool_input: input, mcp_context: mcp }: Call): boolean {
  switch (details.type) {
    case 'exec':
      return tool === 'run_shell_command' && input.command === details.command;
    case 'edit':
      return typeof input.file_path === 'string' && basename(input.file_path) === basename(details.filePath);
    case 'mcp':
      return mcp?.server_name === details.serverName && mcp.tool_name === details.toolName;
    case 'info':
      return tool === 'web_fetch' && details.urls.length > 0;
    case 'ask_user':
    case 'exit_plan_mode':
      return tool === details.type;
    case 'sandbox_expansion':
    case 'other':
      return false;
  }
}

/** The notification may be about any of `calls`, the likeliest last. Null where only the screen says what is asked. */
export function askOf(details: Details, calls: readonly Call[]): Ask | null {
  switch (details.type) {
    case 'exec':
      return commandAsk(details);
    case 'edit': {
      const { filePath: path, fileDiff, originalContent } = details;
      const hunks = fileDiff.slice(Math.max(fileDiff.search(/^@@/m), 0)).replace(/\n$/, '');
      const diff = `--- ${path}\n+++ ${path}\n${hunks}`;
      return permission(`${originalContent ? 'Edit' : 'Write'} ${path}`, path, diff, 'diff');
    }
    case 'mcp': {
      const tool = `mcp__${details.serverName}__${details.toolName}`;
      const inputs = new Set(calls.map(({ tool_input }) => JSON.stringify(tool_input, null, 2)));
      const doubt = inputs.size > 1 ? ['Gemini CLI does not say which of these calls it asks about:'] : [];
      return permission(`Use ${tool}`, tool, [...doubt, ...inputs].join('\n\n'), 'text');
    }
    case 'info':
      return permission(details.title, 'Do you want to proceed?', [details.prompt, ...details.urls].join('\n'), 'text');
    case 'ask_user': {
      const call = calls.at(-1);
      return call ? questionAsk({ ...call.tool_input, ...Questions.safeParse(call.tool_input).data }) : null;
    }
    case 'exit_plan_mode':
    case 'sandbox_expansion':
    case 'other':
      return null;
  }
}
