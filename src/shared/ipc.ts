/** Everything that the window and the main process say to each other. */

import { z } from 'zod';
import { AGENDA_REQUESTS, type AgendaPushes, type AgendaReplies } from './agenda.ts';
import { AgentName, AgentSpec, type AgentView, Columns, type ProfileView, Rows } from './agents.ts';
import type { CommandId } from './commands.ts';
import type { RecordedEvent } from './events.ts';
import { Layout } from './layout.ts';
import { Manner, type PaletteMemory, PromptDraft, type Receipt } from './palette.ts';
import {
  AdmissionPolicy,
  type ErrorCode,
  PromptRequest,
  type RefusalDetails,
  type SubmissionView,
  type Verdict,
} from './prompts.ts';
import { type RecipeList, type RecipePreview, RunRequest, type RunView } from './recipes.ts';
import { type SettingsView, Theme } from './settings.ts';
import { NewTask, TaskFollowUp, type TaskView } from './tasks.ts';

/** How many of a pane's latest events its timeline holds. */
export const TIMELINE_LENGTH = 200;

const Nothing = z.object({});
const Agent = z.object({ agent: z.string() });
const Task = z.object({ task: z.string() });
/** One showing of a terminal or a timeline. The window names it, so that it can listen before the first output comes. */
const Viewer = z.object({ viewer: z.uuid() });
const Size = { cols: Columns, rows: Rows };

/** What the window may ask for. The main process checks each request against its schema. */
export const REQUESTS = {
  ...AGENDA_REQUESTS,
  'agents.list': Nothing,
  'agents.start': AgentSpec.pick({
    name: true,
    profile: true,
    cwd: true,
    headless: true,
    allow_unasked_tools: true,
  }).extend({
    /** A new branch, to be checked out in a worktree for the agent. */
    branch: z.string().optional(),
    prompt: PromptRequest.shape.prompt.optional(),
  }),
  'agents.rename': Agent.extend({ name: AgentName }),
  'agents.restart': Agent.extend({ fresh: z.boolean() }),
  'agents.running': Agent,
  'layout.load': Nothing,
  'layout.save': Layout,
  'branches.follow': z.object({ folders: z.array(z.string()) }),
  'agents.close': Agent,
  'profiles.list': Nothing,
  'folders.default': Nothing,
  'folders.choose': z.object({ from: z.string() }),
  'prompts.preview': Agent.extend({ policy: AdmissionPolicy }),
  'prompts.resume': Agent,
  'prompts.discard': Agent,
  'decisions.answer': z.object({ decision: z.string(), option: z.string() }),
  'attention.show': z.object({ agents: z.array(z.string()) }),
  'attention.unread': Nothing,
  'palette.recall': Nothing,
  'palette.used': z.object({ item: z.string() }),
  'palette.keep': PromptDraft,
  'palette.shelve': z.object({ text: z.string() }),
  'palette.send': z.object({ draft: PromptDraft, manner: Manner }),
  'recipes.list': z.object({ cwd: z.string() }),
  'recipes.preview': RunRequest.extend({ name: z.string() }),
  'recipes.run': RunRequest.extend({ name: z.string() }),
  'runs.list': Nothing,
  'runs.cancel': z.object({ run: z.string() }),
  'tasks.list': Nothing,
  'tasks.create': NewTask.extend({ agent: AgentSpec.pick({ profile: true, cwd: true }) }),
  'tasks.followUp': Task.extend(TaskFollowUp.shape),
  'tasks.cancel': Task,
  'tasks.diff': Task,
  'tasks.removeWorktree': Task,
  'screen.save': Agent,
  'settings.get': Nothing,
  'settings.open': Nothing,
  'settings.theme': z.object({ theme: Theme }),
  'menu.show': z.object({ x: z.int(), y: z.int() }),
  'app.quit': Nothing,
  'timeline.follow': Viewer.extend(Agent.shape),
  'timeline.leave': Viewer,
  'terminal.attach': Viewer.extend({ ...Agent.shape, ...Size }),
  'terminal.shown': Viewer,
  'terminal.hide': Viewer,
  'terminal.detach': Viewer,
  'terminal.resize': Agent.extend(Size),
  'terminal.type': Agent.extend({ data: z.union([z.string(), z.instanceof(Uint8Array)]) }),
  'terminal.newline': Agent,
  'terminal.clear': Agent,
  'terminal.menu': z.object({ link: z.boolean(), selection: z.boolean() }),
  'clipboard.read': Nothing,
  'clipboard.write': z.object({ text: z.string() }),
  'links.open': z.object({ url: z.string() }),
};

export type TerminalMenuChoice = 'open_link' | 'copy_link' | 'copy' | 'paste' | 'select_all' | 'find' | 'clear';

interface Replies extends AgendaReplies {
  'terminal.menu': TerminalMenuChoice | null;
  'clipboard.read': string;
  'agents.list': AgentView[];
  'agents.start': AgentView;
  /** Whether a shell's pane holds more than the shell at its prompt. */
  'agents.running': boolean;
  'layout.load': { layout: Layout | null; home: string };
  'profiles.list': ProfileView[];
  'folders.default': string;
  /** Null when the user cancels. */
  'folders.choose': string | null;
  'prompts.preview': Verdict;
  'prompts.resume': SubmissionView;
  'prompts.discard': SubmissionView;
  'attention.unread': string[];
  'palette.recall': PaletteMemory;
  'palette.send': Receipt[];
  'recipes.list': RecipeList;
  'recipes.preview': RecipePreview;
  'recipes.run': RunView;
  'runs.list': RunView[];
  /** The file, or null when the user cancels. */
  'screen.save': string | null;
  'settings.get': SettingsView;
  'tasks.list': TaskView[];
  'tasks.create': TaskView;
  'tasks.diff': string;
}

/** What the main process tells the window unasked. */
export interface Pushes extends AgendaPushes {
  /** Something that went wrong outside the page. */
  'app.problem': { message: string };
  'agents.changed': AgentView;
  'agents.closed': { agent: string };
  'agents.reveal': { agent: string };
  'attention.unread': { agents: string[] };
  /** The user left this pane's shell, so the pane is about to close. */
  'agents.leaving': { agent: string };
  'branches.changed': { folder: string; branch: string | null };
  'runs.changed': RunView;
  'settings.changed': SettingsView;
  'tasks.changed': TaskView;
  /** The user chose it in a native menu. */
  'commands.run': { command: CommandId };
  /** The events so far, and then each new one. Oldest first. */
  'timeline.events': { viewer: string; events: RecordedEvent[] };
  'terminal.output': { viewer: string; data: string };
}

export type RequestName = keyof typeof REQUESTS;
export type Request<Name extends RequestName> = z.input<(typeof REQUESTS)[Name]>;
export type CheckedRequest<Name extends RequestName> = z.output<(typeof REQUESTS)[Name]>;
// biome-ignore lint/suspicious/noConfusingVoidType: it is used as a return type
export type Reply<Name extends RequestName> = Name extends keyof Replies ? Replies[Name] : void;

/** Errors lose their fields on the way across, so a refusal travels as a value. */
export type Outcome<Value> =
  { ok: true; value: Value } | { ok: false; code: ErrorCode; message: string; details: RefusalDetails };

export type Push = <Name extends keyof Pushes>(name: Name, payload: Pushes[Name]) => void;

/** `window.interlock`: all that the page can reach outside its sandbox. */
export interface Bridge {
  platform: string;
  /** Where a dropped file is on disk. Empty for one that is only in memory. */
  pathOf(file: File): string;
  /** Says that the page is drawn, and listening for pushes. */
  ready(): void;
  request<Name extends RequestName>(name: Name, request: Request<Name>): Promise<Outcome<Reply<Name>>>;
  /** Returns the way to stop listening. */
  listen<Name extends keyof Pushes>(name: Name, listener: (payload: Pushes[Name]) => void): () => void;
}
