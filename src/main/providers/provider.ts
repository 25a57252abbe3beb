/** The seam between Interlock and one kind of agent. */

import type { FileMistake, PatternMatch } from '../../shared/declared.ts';
import type { MentionStyle } from '../../shared/mentions.ts';
import type { Memory } from '../store/memory.ts';
import type { Frame } from '../terminal/frame.ts';
import type { Answer, KeyStep } from './answer.ts';
import type { Ask, HookEvent } from './hook-event.ts';
import type { Dialog, Reading } from './reading.ts';
import type { StartOptions } from './start-options.ts';

export type Environment = Record<string, string>;

export interface Provider {
  /** The profile's name on the wire. */
  readonly id: string;
  readonly label: string;
  /** False for a plain shell, where a prompt is a command line. */
  readonly isAgent: boolean;
  /** With its default settings, the agent runs commands and edits without asking. */
  readonly runsToolsUnasked?: true;
  /** Set for an agent that the user declares in a file. It takes a prompt only when idle and still, under any policy. */
  readonly declared?: Declared | undefined;
  /** The oldest and the newest version that its rules and hooks were run against. */
  readonly tested?: { readonly from: string; readonly to: string };
  /** Environment variables by which the agent tells its children that they run inside it. A pane must not inherit them. */
  readonly envMarkers?: readonly string[];
  /** What its process calls itself once it runs, where that is not `id`. */
  readonly processTitle?: string;
  /** The command that starts it when the caller names none. */
  command(context: { env: Environment; appRoot: string }): string[];
  /** Adds our hooks and our MCP server to one launch. The user's own files are never changed. */
  launch(context: LaunchContext): Launch;
  readonly sharedServer?: SharedServer;
  readonly startOptions?: StartOptions;
  /** Whether this command opens a conversation in its terminal. With this, the agent is tracked when typed into a shell. */
  isInteractive?(command: readonly string[]): boolean;
  /** The command that restarts the agent with the same flags, in that conversation or a new one. Null if none should. */
  resume?(command: readonly string[], conversation: string | null): readonly string[] | null;
  readonly headless?: Headless;
  read(frame: Frame): Reading;
  /** A reader for one launch's hook payloads, which throws on a malformed one. It may remember earlier payloads. */
  hookReader(running?: RunningAgent): (payload: unknown) => HookEvent[];
  /** The agent draws its composer before it has finished starting. Only its `session_started` hook says it is ready. */
  readonly announcesStart?: true;
  /** A tool's dialog can open over a draft and take the user's next key, so its hook waits for a pause in typing. */
  readonly dialogsTakeTyping?: boolean;
  /** When the model refuses a request, the agent may take that turn's prompt back out of the conversation. */
  readonly forgetsFailedPrompt?: true;
  /** Cancelling a turn in the terminal may empty the agent's own queue. A prompt that it does take up has a prompt hook. */
  readonly dropsQueueWhenCancelled?: true;
  /** For an agent whose hooks carry no message: what it said last in a turn that has just ended, or null. */
  findReply?(turn: EndedTurn): Promise<string | null>;
  /** It gives a letter and its vowel signs one cell, so its pane must too. */
  readonly countsClusters?: true;
  /** Whether the dialog on screen is the one for this request. In doubt, it is not. */
  shows(dialog: Dialog, ask: Ask): boolean;
  /** How to give an answer that takes more than the keys of its choice: one with a message, or a form. */
  keySteps?(answer: Answer, dialog: Dialog, ask: Ask | null): KeyStep[] | undefined;
  /** The agent's default keys. */
  readonly keys: Keys;
  /** The keys that the user's settings change. It is asked before each action, since an agent may reload them. */
  remappedKeys?(invocation: Invocation): Partial<Keys>;
  /**
   * How it is given a picture, where its path in the text is not enough. A path that is `pasted` by itself becomes an
   * attachment, which the composer draws as a marker. An agent that reads nothing outside its folder needs it `mentioned`.
   */
  readonly pictures?: 'pasted' | 'mentioned';
  /** It reads the files that a prompt names without asking, even outside its folder. */
  readonly readsNamedFiles?: true;
  /** How it reads a file's name with spaces after `@`. By default, in quotes. */
  readonly mentionStyle?: MentionStyle;
  /** Its prompt hook names each `@` file as the agent found it, and not as it was written. */
  readonly rewritesMentions?: true;
  /** For an agent that does not simply take a paste as text. */
  readonly paste?: Pasting;
  /** For an agent that takes no bracketed paste: the keys that type this text. */
  readonly asKeys?: ((text: string) => string) | undefined;
  /**
   * How `read` would report this text from the composer, where that differs: part of it may look like a paste's marker.
   */
  asDrawn?(text: string): string;
  /** A sentence to paste ahead of a prompt that the agent would otherwise hand to its model as quoted material. */
  preface?(prompt: string, sender: string): string | null;
  /** A prompt as the agent's hook reports it, less any `preface`. */
  withoutPreface?(prompt: string): string;
}

/**
 * A background process that runs the tools of all an agent's terminals, and keeps the token of whichever pane started it.
 * Our launches keep out of it, but an agent that is started by its path does not.
 */
export interface SharedServer {
  /** Matches its program's name and its arguments. */
  readonly command: RegExp;
  /** The flag with which the agent does without it. */
  readonly avoidedBy: string;
  /** Set if only some versions have it, so that the version has to be known before the agent starts. */
  readonly byVersion?: {
    /** Finds the version in the end of the program's file, which is quicker than asking the program. */
    readonly stamp: RegExp;
    /** How to run this command so that no shared server gets the token. Null if this version has none. */
    avoid(command: readonly string[], version: string | null): Launch | null;
  };
}

export interface Declared {
  readonly path: string;
  readonly mistakes: readonly FileMistake[];
  /** Added to its environment. */
  readonly env: Environment;
  /** Whether it asks before it runs a tool is not known, so other agents start it only with the user's word. */
  readonly panesMayStart: boolean;
  /** What Interlock cannot do for it, in the user's words. */
  readonly lacks: string;
  matches(frame: Frame): PatternMatch[];
}

export interface Keys {
  /** Submits a prompt. Where dialogs ignore some other key than Enter, it is that one. */
  readonly submit: string;
  /** Runs a slash command, where `submit` would only complete its name. */
  readonly submitCommand?: string;
  readonly interrupt: string;
  /** What Shift+Enter sends: a new line in the draft, or a plain Enter where there is no such key. */
  readonly newline: string;
  /** Takes the last line out of the composer, where Ctrl+U alone does not. */
  readonly clearLine?: string;
  /** Leaves vim's normal mode, for an agent that takes no prompt in it. */
  readonly insertMode?: string;
  /**
   * The submit keys that choose nothing in a dialog that opens once our text is in the composer. Only these may follow a
   * paste while a call is open. A race on the real CLI must show that neither they nor the paste can choose.
   */
  readonly harmless?: readonly string[];
}

export interface Pasting {
  /** What to paste for this text, so that it acts as no key wherever it lands, and the model gets the text itself. */
  inert(text: string): string;
  /** How long after a paste has been drawn the submit key still does not submit. */
  readonly settleMs: number;
}

export interface EndedTurn extends Pick<LaunchContext, 'cwd' | 'env'> {
  readonly conversation: string;
  /** When it started, in milliseconds since 1970. */
  readonly startedAt: number;
}

/** How a program is started, before anything of ours is added. */
export interface Invocation {
  readonly command: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
}

/** A running agent, for a hook reader that remembers earlier payloads, or follows the files that the agent writes. */
export interface RunningAgent extends Invocation {
  /** Takes events that come between hooks. */
  tell(events: readonly HookEvent[]): void;
  readonly ended: AbortSignal;
  /** For what the next core's reader must know. That reader may be given a payload again whose reply was cut off. */
  readonly memory: Memory;
}

/** What a provider needs to add our hooks. `env` is the pane's whole environment, with `INTERLOCK_TOKEN`. */
export interface LaunchContext extends Invocation {
  /** Holds `bin` and `resources`, in a copy that no upgrade changes. */
  readonly appRoot: string;
  /** An empty private folder that lasts until the program has ended. */
  readonly scratch: string;
  /** Takes this profile's payloads, with `Authorization: Bearer $INTERLOCK_TOKEN`. */
  readonly hookUrl: string;
  /** A shell command that posts its standard input to `hookUrl` and waits for the reply, which `--print-reply` prints. */
  readonly hookCommand: string;
  /** Not set if the user has turned the server off for this agent. */
  readonly mcpServer?: McpServer | undefined;
  /** Known this early only where a `sharedServer` depends on it. */
  readonly version?: string | null;
}

/** The command that serves Interlock's MCP tools. It finds the pane's token in its environment. */
export interface McpServer {
  readonly command: string;
  readonly args: readonly string[];
}

export interface Launch {
  readonly command: readonly string[];
  /** Added to the pane's environment. */
  readonly env: Environment;
  /** Set when it is known beforehand that no hook will be heard. */
  readonly silenced?: { readonly state: 'disabled_by_policy' | 'screen_only' | 'error'; readonly detail: string };
}

/** An agent's non-interactive mode: one process for each turn, which prints JSON lines. */
export interface Headless {
  /** In this mode the agent runs its tools without asking, so starting it takes an explicit opt-in. */
  readonly runsToolsUnasked: boolean;
  turn(command: readonly string[], conversation: string | null, prompt: string): HeadlessCommand;
  /** Adds Interlock's MCP server to the command that `turn` is given, for an agent that needs no files for that. */
  withMcpServer?(invocation: Invocation, server: McpServer): Launch;
  /** What one line of its output says. A line of any other shape says nothing. */
  read(line: unknown): (HeadlessOutput | Fragment | Recovery)[];
}

/** `input` is for the command's standard input. */
export type HeadlessCommand = { command: string[]; input: string };

/** A piece of a message. Fragments that follow each other are one message. */
export interface Fragment {
  readonly kind: 'fragment';
  readonly text: string;
}

/** The agent has got past any error that it reported before, as by trying again. */
export interface Recovery {
  readonly kind: 'recovered';
}

export type HeadlessOutput =
  | { readonly kind: 'conversation'; readonly id: string }
  | { readonly kind: 'message' | 'tool' | 'error'; readonly text: string };
