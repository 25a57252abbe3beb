/** Everything that the window and the main process say to each other. */
import { z } from 'zod';
import { AgentSpec, type AgentView, Columns, type ProfileView, Rows } from './agents.ts';
import type { RecordedEvent } from './events.ts';
import {
  AdmissionPolicy,
  type ErrorCode,
  PromptRequest,
  type RefusalDetails,
  type SubmissionView,
  type Verdict,
} from './prompts.ts';

/** How many of a pane's latest events its timeline holds. */
export const TIMELINE_LENGTH = 200;

const Nothing = z.object({});
const Agent = z.object({ agent: z.string() });
/** One showing of a terminal or a timeline. The window names it, so that it can listen before the first output comes. */
const Viewer = z.object({ viewer: z.uuid() });
const Size = { cols: Columns, rows: Rows };

/** What the window may ask for. The main process checks each request against its schema. */
export const REQUESTS = {
  'agents.list': Nothing,
  'agents.start': AgentSpec.pick({ name: true, profile: true, cwd: true }),
  'agents.close': Agent,
  'profiles.list': Nothing,
  'folders.default': Nothing,
  'folders.choose': z.object({ from: z.string() }),
  'prompts.preview': Agent.extend({ policy: AdmissionPolicy }),
  'prompts.send': Agent.extend(PromptRequest.shape),
  'prompts.resume': Agent,
  'prompts.discard': Agent,
  'decisions.answer': z.object({ decision: z.string(), option: z.string() }),
  'screen.save': Agent,
  'timeline.follow': Viewer.extend(Agent.shape),
  'timeline.leave': Viewer,
  'terminal.attach': Viewer.extend({ ...Agent.shape, ...Size }),
  'terminal.shown': Viewer.extend({ bytes: z.int().min(0) }),
  'terminal.detach': Viewer,
  'terminal.resize': Agent.extend(Size),
  'terminal.type': Agent.extend({ data: z.union([z.string(), z.instanceof(Uint8Array)]) }),
};

interface Replies {
  'agents.list': AgentView[];
  'agents.start': AgentView;
  'profiles.list': ProfileView[];
  'folders.default': string;
  /** Null when the user cancels. */
  'folders.choose': string | null;
  'prompts.preview': Verdict;
  'prompts.send': SubmissionView;
  'prompts.resume': SubmissionView;
  'prompts.discard': SubmissionView;
  /** The file, or null when the user cancels. */
  'screen.save': string | null;
}

/** What the main process tells the window unasked. */
export interface Pushes {
  'agents.changed': AgentView;
  'agents.closed': { agent: string };
  'agents.reveal': { agent: string };
  /** The events so far, and then each new one. Oldest first. */
  'timeline.events': { viewer: string; events: RecordedEvent[] };
  'terminal.output': { viewer: string; data: Uint8Array };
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
  request<Name extends RequestName>(name: Name, request: Request<Name>): Promise<Outcome<Reply<Name>>>;
  /** Returns the way to stop listening. */
  listen<Name extends keyof Pushes>(name: Name, listener: (payload: Pushes[Name]) => void): () => void;
}
