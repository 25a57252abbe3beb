/** The model APIs that the agents speak, each with the names that its agent gives to its tools. */
import { randomUUID } from 'node:crypto';

export interface Message {
  role?: string;
  type?: string;
  content?: string | { text?: string }[];
}

export interface ModelRequest {
  model?: string;
  messages?: Message[];
  input?: Message[];
  contents?: { role: string; parts: { text?: string }[] }[];
  tools?: unknown[];
  text?: { format?: unknown };
}

export interface Call {
  name: string;
  /** A string is the input of a free-form tool. */
  input: object | string;
  namespace?: string;
}

export type Reply = { text: AsyncIterable<string> | string[] } | { calls: Call[] };

/** What the model says that one request took. */
export interface Tokens {
  input: number;
  output: number;
}

export interface Dialect {
  /** How the path of its requests ends. */
  path: string;
  /** For an API that keeps the conversation in another shape than `messages` or `input`. */
  conversation?(request: ModelRequest): Message[];
  /** Agents also ask the model for titles and suggestions, which are no part of the conversation. */
  isAside(request: ModelRequest): boolean;
  shell(command: string): Call;
  write(path: string, content: string): Call;
  edit(path: string, before: string, after: string): Call;
  question(): Call;
  subagent(prompt: string): Call;
  /** For an agent whose request names only a folder for plans. */
  planFile?(request: string): string | undefined;
  /** Offers a plan. An agent that keeps a plan file offers what is in that. */
  plan(text: string): Reply;
  /** For an API with errors of another shape. */
  error?(status: number, message: string): object;
  /** The reply as server-sent events. */
  stream(reply: Reply, tokens: Tokens): AsyncGenerator<string>;
}

const QUESTION = {
  question: 'Which colour should the button be?',
  header: 'Colour',
  options: [
    { label: 'Amber', description: 'Stands out' },
    { label: 'Slate', description: 'Blends in' },
  ],
};

const EXIT_PLAN_MODE: Call = { name: 'ExitPlanMode', input: {} };

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '')}`;
const event = (type: string, fields = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;

const messages: Dialect = {
  path: '/v1/messages',
  isAside: ({ tools, messages }) => !tools?.length || JSON.stringify(messages?.at(-1)).includes('SUGGESTION MODE'),
  shell: (command) => ({ name: 'Bash', input: { command, description: 'Run the scripted command' } }),
  write: (file_path, content) => ({ name: 'Write', input: { file_path, content } }),
  edit: (file_path, old_string, new_string) => ({ name: 'Edit', input: { file_path, old_string, new_string } }),
  question: () => ({ name: 'AskUserQuestion', input: { questions: [{ ...QUESTION, multiSelect: false }] } }),
  subagent: (prompt) => ({ name: 'Agent', input: { description: 'Scripted errand', prompt } }),
  plan: () => ({ calls: [EXIT_PLAN_MODE] }),
  async *stream(reply, tokens) {
    const usage = { input_tokens: tokens.input, output_tokens: tokens.output };
    const message = { id: newId('msg'), type: 'message', role: 'assistant', model: 'scripted', content: [], usage };
    yield event('message_start', { message });
    if ('text' in reply) {
      yield event('content_block_start', { index: 0, content_block: { type: 'text', text: '' } });
      for await (const text of reply.text) {
        yield event('content_block_delta', { index: 0, delta: { type: 'text_delta', text } });
      }
      yield event('content_block_stop', { index: 0 });
    } else {
      for (const [index, { name, input }] of reply.calls.entries()) {
        const delta = { type: 'input_json_delta', partial_json: JSON.stringify(input) };
        const content_block = { type: 'tool_use', id: newId('toolu'), name, input: {} };
        yield event('content_block_start', { index, content_block });
        yield event('content_block_delta', { index, delta });
        yield event('content_block_stop', { index });
      }
    }
    yield event('message_delta', { delta: { stop_reason: 'text' in reply ? 'end_turn' : 'tool_use' }, usage });
    yield event('message_stop');
  },
};

const patch = (...lines: string[]): Call => ({
  name: 'apply_patch',
  input: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n'),
});

const responses: Dialect = {
  path: '/v1/responses',
  isAside: ({ text }) => Boolean(text?.format),
  shell: (cmd) => ({
    name: 'exec_command',
    input: { cmd, sandbox_permissions: 'require_escalated', justification: 'Run the scripted command?' },
  }),
  write: (path, content) => patch(`*** Add File: ${path}`, `+${content.trimEnd()}`),
  edit: (path, before, after) => patch(`*** Update File: ${path}`, '@@', `-${before}`, `+${after}`),
  question: () => ({ name: 'request_user_input', input: { questions: [{ id: 'colour', ...QUESTION }] } }),
  subagent: (message) => ({ name: 'spawn_agent', namespace: 'multi_agent_v1', input: { message } }),
  plan: (text) => ({ text: [`<proposed_plan>\n${text}\n</proposed_plan>\n`] }),
  async *stream(reply, { input, output }) {
    const id = newId('resp');
    yield event('response.created', { response: { id } });
    if ('text' in reply) {
      const item = { id: newId('msg'), type: 'message', role: 'assistant', phase: 'final_answer', content: [] };
      let text = '';
      yield event('response.output_item.added', { item });
      for await (const delta of reply.text) {
        text += delta;
        yield event('response.output_text.delta', { item_id: item.id, delta });
      }
      yield event('response.output_item.done', { item: { ...item, content: [{ type: 'output_text', text }] } });
    } else {
      for (const { input, ...tool } of reply.calls) {
        const call =
          typeof input === 'string'
            ? { type: 'custom_tool_call', input }
            : { type: 'function_call', arguments: JSON.stringify(input) };
        yield event('response.output_item.done', { item: { call_id: newId('call'), ...tool, ...call } });
      }
    }
    const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
    yield event('response.completed', { response: { id, usage } });
  },
};

const candidates = (parts: object[], finishReason?: string, usageMetadata?: object) =>
  JSON.stringify({ candidates: [{ content: { role: 'model', parts }, finishReason }], usageMetadata });
const candidate = (...chunk: Parameters<typeof candidates>) => `data: ${candidates(...chunk)}\n\n`;

const generateContent: Dialect = {
  path: ':streamGenerateContent',
  // A denial takes the model's call out of the history, so the prompt before the last may look unanswered.
  conversation: ({ contents = [] }) => [{ role: 'user', content: contents.at(-1)?.parts.slice(-1) }],
  isAside: ({ tools }) => !tools?.length,
  shell: (command) => ({ name: 'run_shell_command', input: { command } }),
  write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
  edit: (file_path, old_string, new_string) => ({
    name: 'replace',
    input: { file_path, old_string, new_string, instruction: 'Make the scripted edit' },
  }),
  question: () => ({ name: 'ask_user', input: { questions: [{ ...QUESTION, type: 'choice' }] } }),
  subagent: (prompt) => ({ name: 'invoke_agent', input: { agent_name: 'generalist', prompt } }),
  error: (code, message) => ({
    error: {
      code,
      message,
      status: { 401: 'UNAUTHENTICATED', 429: 'RESOURCE_EXHAUSTED' }[code] ?? 'PERMISSION_DENIED',
    },
  }),
  planFile: (request) => /(?<= )\/[\w./-]+\/plans\//.exec(request)?.[0].concat('button.md'),
  plan: () => ({ calls: [{ name: 'exit_plan_mode', input: { plan_filename: 'button.md' } }] }),
  async *stream(reply, { input, output }) {
    if ('text' in reply) {
      for await (const text of reply.text) yield candidate([{ text }]);
    } else {
      yield candidate(reply.calls.map(({ name, input }) => ({ functionCall: { name, args: input } })));
    }
    const usage = { promptTokenCount: input, candidatesTokenCount: output, totalTokenCount: input + output };
    yield candidate([{ text: '' }], 'STOP', usage);
  },
};

/** Gemini CLI asks for a summary in one piece. */
const generateWhole: Dialect = {
  ...generateContent,
  path: ':generateContent',
  isAside: () => true,
  async *stream() {
    yield candidates([{ text: 'A summary.' }], 'STOP');
  },
};

const chat: Dialect = {
  path: '/v1/chat/completions',
  isAside: ({ tools }) => !tools?.length,
  shell: (command) => ({ name: 'Bash', input: { command } }),
  write: (path, content) => ({ name: 'Write', input: { path, content } }),
  edit: (path, old_string, new_string) => ({ name: 'Edit', input: { path, old_string, new_string } }),
  question: () => ({ name: 'AskUserQuestion', input: { questions: [{ ...QUESTION, multi_select: false }] } }),
  subagent: (prompt) => ({ name: 'Agent', input: { description: 'Scripted errand', prompt, run_in_background: true } }),
  plan: () => ({ calls: [EXIT_PLAN_MODE] }),
  async *stream(reply, { input, output }) {
    const head = { id: newId('chat'), object: 'chat.completion.chunk', created: 0, model: 'scripted' };
    const chunk = (delta: object, finish_reason: string | null = null) =>
      `data: ${JSON.stringify({ ...head, choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
    if ('text' in reply) {
      for await (const content of reply.text) yield chunk({ role: 'assistant', content });
    } else {
      const tool_calls = reply.calls.map(({ name, input }, index) => ({
        index,
        id: newId('call'),
        type: 'function',
        function: { name, arguments: JSON.stringify(input) },
      }));
      yield chunk({ role: 'assistant', tool_calls });
    }
    yield chunk({}, 'text' in reply ? 'stop' : 'tool_calls');
    const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
    yield `data: ${JSON.stringify({ ...head, choices: [], usage })}\n\n`;
    yield 'data: [DONE]\n\n';
  },
};

/** The same API as Kimi Code's, under a path that tells the two apart. */
const opencode: Dialect = {
  ...chat,
  path: '/opencode/chat/completions',
  shell: (command) => ({ name: 'bash', input: { command } }),
  write: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
  edit: (filePath, oldString, newString) => ({ name: 'edit', input: { filePath, oldString, newString } }),
  question: () => ({ name: 'question', input: { questions: [QUESTION] } }),
  subagent: (prompt) => ({
    name: 'task',
    input: { description: 'Scripted errand', prompt, subagent_type: 'general', background: true },
  }),
  plan: () => ({ calls: [{ name: 'plan_exit', input: {} }] }),
};

const COPILOT_NOTES = /\s*<(current_datetime|system_reminder|mode_changed_notice|tagged_files)>.*?<\/\1>\s*/gs;

const copilot: Dialect = {
  ...chat,
  path: '/copilot/chat/completions',
  shell: (command) => ({ name: 'bash', input: { command, description: 'Run the scripted command' } }),
  write: (path, file_text) => ({ name: 'create', input: { path, file_text } }),
  edit: (path, old_str, new_str) => ({ name: 'edit', input: { path, old_str, new_str } }),
  question() {
    const oneOf = QUESTION.options.map(({ label, description }) => ({
      const: label,
      title: `${label}: ${description}`,
    }));
    const properties = { colour: { type: 'string', title: QUESTION.header, oneOf } };
    return { name: 'ask_user', input: { message: QUESTION.question, requestedSchema: { properties } } };
  },
  subagent: (prompt) => ({
    name: 'task',
    input: {
      description: 'Scripted errand',
      name: newId('errand'),
      prompt,
      agent_type: 'general-purpose',
      mode: 'background',
    },
  }),
  planFile: (request) => /(?<= )\/[\w./-]+\/plan\.md/.exec(request)?.[0],
  plan: (summary) => ({ calls: [{ name: 'exit_plan_mode', input: { summary } }] }),
  // Copilot puts the time before each prompt, and its own notes around it.
  conversation: ({ messages = [] }) =>
    messages.map((message) =>
      typeof message.content === 'string'
        ? { ...message, content: message.content.replace(COPILOT_NOTES, '') }
        : message,
    ),
};

/** pi has no sub-agents or plans, and its question is a tool from the user's extension. */
const pi: Dialect = {
  ...chat,
  path: '/pi/chat/completions',
  shell: opencode.shell,
  write: (path, content) => ({ name: 'write', input: { path, content } }),
  edit: (path, oldText, newText) => ({ name: 'edit', input: { path, edits: [{ oldText, newText }] } }),
  question: () => ({ name: 'question', input: QUESTION }),
};

const qwen: Dialect = {
  ...chat,
  path: '/qwen/chat/completions',
  // Its suggestions and its notes for later sessions are asked for with the whole conversation and its tools.
  isAside: ({ tools, messages }) =>
    !tools?.length ||
    JSON.stringify(messages?.at(-1)).includes('SUGGESTION MODE') ||
    JSON.stringify(messages?.[0]).includes('managed memory extraction'),
  shell: generateContent.shell,
  write: generateContent.write,
  edit: (file_path, old_string, new_string) => ({ name: 'edit', input: { file_path, old_string, new_string } }),
  question: () => ({ name: 'ask_user_question', input: { questions: [{ ...QUESTION, multiSelect: false }] } }),
  // A sub-agent in the background is refused whatever would ask, so one with a command runs in its parent's turn.
  subagent: (prompt) => ({
    name: 'agent',
    input: { description: 'Scripted errand', prompt, run_in_background: !prompt.includes('shell') },
  }),
  plan: (plan) => ({ calls: [{ name: 'exit_plan_mode', input: { plan } }] }),
};

export const DIALECTS = [copilot, qwen, pi, opencode, messages, responses, generateContent, generateWhole, chat];
