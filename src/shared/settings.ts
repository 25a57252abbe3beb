/** The user's settings. This one schema gives their type, their checks, their JSON Schema and the file's comments. */
import { z } from 'zod';
import { COMMAND_IDS, COMMAND_SPECS, type CommandId } from './commands.ts';

export const Theme = z.enum(['system', 'light', 'dark']);
export type Theme = z.infer<typeof Theme>;

const Font = z.strictObject({
  family: z
    .string()
    .regex(/^[^"\\\p{Cc}]*$/u, 'expected the name of one font, such as "Fira Code"')
    .default('')
    .describe('The name of an installed font. Empty means JetBrains Mono, which comes with Interlock.'),
  size: z.number().min(6).max(72).default(13).describe('In pixels.'),
  line_height: z.number().min(1).max(2).default(1).describe('As a multiple of the font’s own.'),
});

const Notifications = z.strictObject({
  decisions: z.boolean().default(true).describe('When an agent asks for permission, or asks a question.'),
  turns: z.boolean().default(true).describe('When a turn finishes or fails in a pane that you are not looking at.'),
  programs: z.boolean().default(true).describe('When a program asks for one, with OSC 9 or OSC 777.'),
  sound: z.boolean().default(true).describe('Whether a notification may make the system’s sound.'),
});

const Terminal = z.strictObject({
  cursor_style: z.enum(['block', 'bar', 'underline']).default('block').describe('Unless a program chooses its own.'),
  cursor_blink: z.boolean().default(false).describe('Whether the cursor blinks.'),
  copy_on_select: z.boolean().default(false).describe('Whether selecting text copies it.'),
  option_as_meta: z.boolean().default(false).describe('On macOS, whether Option is Meta rather than typing accents.'),
  save_scrollback: z
    .boolean()
    .default(true)
    .describe('Whether what panes have shown is kept on disk, to come back after a reboot.'),
  webgl: z.boolean().default(true).describe('Whether to draw with the graphics card where that works.'),
});

const Argument = z.string().regex(/^[^\0]*$/, 'expected text without a NUL character');

const Editor = z.strictObject({
  command: z
    .array(Argument)
    .refine(
      (words) => words.every((word, index) => !word.includes('{file}') || (index > 0 && !/\s/.test(word))),
      'expected a program, and then each argument as a string of its own, such as ["code", "--goto", "{file}:{line}"]',
    )
    .default([])
    .describe(
      'The program and its arguments, which may hold {file}, {line} and {column}. Empty means VISUAL, EDITOR or an installed editor.',
    ),
  opens_in: z
    .enum(['auto', 'pane', 'window'])
    .default('auto')
    .describe('Whether it runs in a pane or has a window of its own. Interlock knows that of the usual editors.'),
});

const AgentCommand = z.strictObject({
  command: z
    .array(Argument)
    .refine(([program]) => Boolean(program), 'expected a program, and then its arguments')
    .optional()
    .describe('The program and its arguments, one string each. No shell reads them.'),
  env: z
    .record(z.string().regex(/^[^=\0]+$/), Argument)
    .optional()
    .describe('Variables to add to its environment.'),
  mcp: z.boolean().optional().describe('False starts it without Interlock’s MCP server.'),
  panes_may_start: z
    .boolean()
    .optional()
    .describe('Lets other agents start it, if it is one that runs its tools without asking.'),
});
export type AgentCommand = z.infer<typeof AgentCommand>;

/** No value makes the interlock less safe: the least are those that it was measured with. */
export const Timings = z.strictObject({
  stability_ms: z
    .int()
    .min(1000)
    .max(5000)
    .default(1000)
    .describe('How long a screen must hold still before its agent counts as ready, when no hook has said so.'),
  fence_settle_ms: z
    .int()
    .min(1500)
    .max(3000)
    .default(3000)
    .describe('How long a prompt or a key waits for a tool call to ask, run or finish, before it is refused.'),
  submit_delay_ms: z
    .int()
    .min(0)
    .max(2000)
    .default(0)
    .describe('The least time from paste to Enter, for a prompt that does not name its own.'),
});
export type Timings = z.infer<typeof Timings>;

const Tasks = z.strictObject({
  at_once: z.int().min(1).max(64).default(8).describe('How many tasks run at once. The rest stay pending.'),
  ready_timeout_seconds: z
    .int()
    .min(1)
    .max(3600)
    .default(60)
    .describe('How long a task’s agent may take to become ready, while it asks you nothing.'),
});

const History = z.strictObject({
  enabled: z
    .boolean()
    .default(true)
    .describe('Whether prompts, replies and closed panes are kept. What is kept already stays until you clear it.'),
});

const Binding = z.union([z.string(), z.array(z.string()), z.null()], 'expected a key, a list of keys, or null');
const Keys = z.strictObject(
  Object.fromEntries(COMMAND_IDS.map((id) => [id, Binding.optional().describe(COMMAND_SPECS[id].title)])) as Record<
    CommandId,
    z.ZodOptional<typeof Binding>
  >,
);

export const Settings = z.strictObject({
  theme: Theme.default('system').describe('The colours of the window and its terminals.'),
  font: Font.prefault({}).describe('The text in terminals.'),
  terminal: Terminal.prefault({}).describe('How terminals look and behave.'),
  editor: Editor.prefault({}).describe('What opens a file when you click `path:line` in a terminal.'),
  notifications: Notifications.prefault({}).describe(
    'What raises a notification. A prompt that the interlock stops always does.',
  ),
  agents: z
    .record(z.string(), AgentCommand)
    .default({})
    .describe('How each profile is started. A change applies to the next agent that you start.'),
  timings: Timings.prefault({}).describe('In milliseconds. Raise them for a slow machine or a remote agent.'),
  tasks: Tasks.prefault({}).describe('Agents that work on an objective in the background.'),
  history: History.prefault({}).describe('Past conversations, to search and to go back to.'),
  keys: Keys.prefault({}).describe('A key, a list of keys, or null for none. Each replaces the command’s default.'),
});
export type Settings = z.infer<typeof Settings>;

export const DEFAULT_SETTINGS: Settings = Settings.parse({});

export interface SettingsProblem {
  /** Null when the file cannot be read at all. */
  readonly line: number | null;
  readonly message: string;
}

/** The settings in force, and what keeps the file from replacing them. */
export interface SettingsView {
  readonly settings: Settings;
  readonly file: string;
  readonly problems: readonly SettingsProblem[];
}

export function describeProblem(file: string, { line, message }: SettingsProblem): string {
  return `${file}${line === null ? '' : `:${line}`}: ${message}`;
}
