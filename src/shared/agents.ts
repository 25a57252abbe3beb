/** Starting an agent, and how a running one is described. */

import { z } from 'zod';
import { Decision } from './decisions.ts';
import { Glance } from './glance.ts';
import { HIDDEN } from './hidden-characters.ts';
import { HoldView } from './hold.ts';
import { Hosted, hosted } from './hosted.ts';
import { MentionStyle } from './mentions.ts';
import { QueueView } from './requests.ts';
import { AgentState } from './state.ts';
import { Usage } from './usage.ts';

export const Columns = z.int().min(2).max(1000);
export const Rows = z.int().min(1).max(1000);

const Argument = z.string().regex(/^[^\0]*$/, 'cannot hold a NUL character');

export const AgentName = z
  .string()
  .trim()
  .min(1)
  .max(64)
  .regex(/^[^/\p{C}]+$/u, 'cannot hold a slash or a control character')
  .refine(
    (name) => !HIDDEN.test(name) && !name.includes('  '),
    'cannot hold an invisible character or two spaces in a row',
  );

/** Each agent has some of these. Only `skip` switches its permission checks off altogether. */
export const PermissionMode = z.enum(['plan', 'ask', 'edits', 'auto', 'skip']);
export type PermissionMode = z.infer<typeof PermissionMode>;

export const AgentSpec = z.object({
  name: AgentName.optional().describe('By default the name of its profile, with a number if that is in use'),
  profile: z.string().optional().describe("The kind of agent. Without it, the name of the command's program decides"),
  command: z
    .array(Argument)
    .min(1)
    .optional()
    .describe('The program and its arguments. The profile adds its flags after them'),
  cwd: hosted(Argument).optional().describe('The folder that it works in: the home folder by default'),
  env: z
    .record(z.string().regex(/^[^=\0]+$/), Argument)
    .optional()
    .describe('Variables to add to its environment'),
  model: z
    .string()
    .max(200)
    .regex(/^[^-\s\p{C}]\P{C}*$/u, 'cannot be empty, begin with a dash or a space, or hold a control character')
    .optional()
    .describe("The model, by the agent's own name for it. By default the agent's settings decide"),
  permission_mode: PermissionMode.optional().describe(
    "What it may do without asking. `skip` switches its permission checks off. By default the agent's settings decide",
  ),
  headless: z.boolean().optional().describe("Use the agent's non-interactive mode, with no terminal"),
  allow_unasked_tools: z.boolean().optional().describe('Accept a headless mode that runs tools without asking'),
  cols: Columns.optional(),
  rows: Rows.optional(),
});
export type AgentSpec = z.infer<typeof AgentSpec>;

const NewWorktree = z.object({
  branch: z.string().min(1).optional().describe('A branch that does not exist yet'),
  base: z.string().min(1).optional().describe("Where the branch starts: the folder's HEAD by default"),
});

export const NewAgent = AgentSpec.extend({
  worktree: z
    .union([z.boolean(), NewWorktree], 'expected true, false or {branch?, base?}')
    .optional()
    .describe("Work in a new git worktree of the agent's folder"),
  prompt: z.string().min(1).optional().describe('A first prompt, which is queued until the agent is ready'),
});
export type NewAgent = z.infer<typeof NewAgent>;

export const AgentVersion = z.object({
  found: z.string().nullable().describe('Null until the program has told it, and where it cannot be asked'),
  tested: z.string().describe('The versions that Interlock was tested with'),
  in_range: z.boolean().nullable().describe('Null while none is found'),
});
export type AgentVersion = z.infer<typeof AgentVersion>;

export const UnseenTurn = z.object({ id: z.string(), result: z.enum(['success', 'known_failure']) });
export type UnseenTurn = z.infer<typeof UnseenTurn>;

export const AgentView = z.object({
  id: Hosted,
  name: z.string(),
  title: z.string().describe('What people see it called: its name, or until it is given one, also what it is about'),
  profile: z.string(),
  label: z.string().describe('The product name of the profile'),
  is_agent: z.boolean().describe('False for a plain shell'),
  version: AgentVersion.nullable().describe('Null for a shell or the practice agent'),
  headless: z.boolean(),
  cwd: Hosted,
  pid: z.int(),
  exit_code: z
    .int()
    .nullable()
    .describe('Null while the program runs. -1 if an earlier core started it, since only a parent is told'),
  failure: z.string().nullable().describe('Why it could not be started again'),
  conversation: z.string().nullable().describe("The agent's own id for the conversation that a restart resumes"),
  glance: Glance,
  state: AgentState,
  decisions: z.array(Decision),
  unseen_turn: UnseenTurn.nullable().describe(
    'Its last turn, from when that finishes or fails until the user has seen it',
  ),
  queue: QueueView,
  usage: Usage,
  hold: HoldView.nullable().describe('Null unless the operator has asked for a hold'),
});
export type AgentView = z.infer<typeof AgentView>;

/** Queued work is for one agent in one folder, and another can take its place in a shell pane. */
export const Addressee = z.object({ profile: z.string(), cwd: z.string() });
export type Addressee = z.infer<typeof Addressee>;

export const StartOptionsView = z.object({
  models: z.array(z.string()).describe('Some names that it takes for a model'),
  model_hint: z.string(),
  permission_modes: z.array(z.object({ id: PermissionMode, effect: z.string() })),
});
export type StartOptionsView = z.infer<typeof StartOptionsView>;

export const ProfileView = z.object({
  id: z.string(),
  label: z.string(),
  is_agent: z.boolean(),
  path: z.string().nullable().describe('Where its program was found'),
  headless: z
    .enum(['denies_tools', 'runs_tools_unasked'])
    .nullable()
    .describe('What its headless mode, if it has one, does instead of asking'),
  mention_style: MentionStyle.describe("How it reads a file's name with spaces after `@`"),
  start_options: StartOptionsView.nullable().describe('Null where there is no model or permission mode to choose'),
});
export type ProfileView = z.infer<typeof ProfileView>;

/** A screen on disk. Writing `ansi` to a fresh `cols` x `rows` terminal reproduces it. */
export const SavedScreen = z.object({
  provider: z.string(),
  version: z.string().nullish(),
  cols: Columns,
  rows: Rows,
  title: z.string().default(''),
  ansi: z.string(),
});
export type SavedScreen = z.infer<typeof SavedScreen>;
