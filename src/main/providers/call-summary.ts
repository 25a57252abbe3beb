/** A tool call in a few words, for the user to see what an agent on hold is about to do. */
import type { ToolCall } from './hook-payload.ts';

/** The agents' names for the input that says most about a call, the most telling first. */
const TELLING_FIELDS = ['command', 'pattern', 'file_path', 'filePath', 'path', 'url', 'query', 'description'];
const MAX_CHARACTERS = 200;

export function summaryOf({ tool_name: tool, tool_input: input }: Pick<ToolCall, 'tool_name' | 'tool_input'>): string {
  const telling = TELLING_FIELDS.map((field) => input[field]).find((value) => typeof value === 'string');
  const words = telling ? `${tool}: ${telling}` : tool;
  return words.length > MAX_CHARACTERS ? `${words.slice(0, MAX_CHARACTERS).toWellFormed()}…` : words;
}
