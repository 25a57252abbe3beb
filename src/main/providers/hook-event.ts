/** An agent's lifecycle hooks, in words that are the same for every agent. */
import type { Decision } from '../../shared/decisions.ts';
import type { TurnResult } from '../../shared/state.ts';
import type { Usage } from '../../shared/usage.ts';
import type { Answer } from './answer.ts';
import type { ErrorClass } from './reading.ts';

export type HookEvent = HookOrigin & HookFact;

export interface HookOrigin {
  /** The agent's own id for the conversation: the one that resumes it. */
  readonly session: string | null;
  /** The agent's own id for the turn, where it gives one. It shows which hooks come late or twice. */
  readonly turn: string | null;
  /** Null for the main agent. */
  readonly subagent: string | null;
}

export type HookFact =
  /** `resumed` is set for a conversation that already has turns in it. */
  | { readonly kind: 'session_started'; readonly resumed?: true }
  | { readonly kind: 'session_ended' }
  /** Somebody's prompt reached the agent, to start a turn or to join the one that runs. */
  | { readonly kind: 'prompt_submitted'; readonly text: string }
  /** A turn that no prompt of ours or the user's started, such as a background task's report. */
  | { readonly kind: 'turn_started' }
  /** The agent waits for the reply before it can draw this call's dialog: the hook that the fence holds. */
  | ({
      readonly kind: 'call_starting';
      readonly call: string;
      /** Set for a call that opens its dialog with no further hook, and is known to ask. */
      readonly asks: Ask | null;
      /** The call can draw no dialog until a later hook of ours has returned, so it is not open meanwhile. */
      readonly asksByHook?: true;
      /** What `Reading.running` shows for this call, such as its command. */
      readonly subject?: string;
      /** The call in a few words. Only a tool's own pre-tool hook has it, whose reply can refuse the call. */
      readonly summary?: string;
    } & BeforeDialog)
  | ({
      readonly kind: 'call_asking';
      readonly call: string;
      readonly ask: Ask;
      readonly reply: HookReply | null;
      /** The agent draws the dialog only once this hook has returned, so the fence can hold it back. */
      readonly holdsDialog?: true;
    } & BeforeDialog)
  /** The call's tool is at work, past every point at which it could ask for permission. */
  | { readonly kind: 'call_running'; readonly call: string }
  /** The call's dialog was answered, or the call ran, failed or was dropped. */
  | {
      readonly kind: 'call_settled';
      readonly call: string;
      /** Only its dialog is over. The call is settled once more when it ends. */
      readonly mayStillRun?: true;
      /** It was a dialog with an id of its own, which no pre-tool hook announces. */
      readonly isNoCall?: true;
    }
  /** A reported success may not be final, since another stop hook can send the agent back to work. */
  | {
      readonly kind: 'turn_ended';
      readonly result: TurnResult;
      readonly errorClass: ErrorClass | null;
      /** The agent's last message, where the hook carries it. For a refused prompt, the refusing hook's words. */
      readonly message: string | null;
      /** Whether background work goes on, where the hook says. */
      readonly background: boolean | null;
      /** The same hook ends a failed turn, so the result stands only if the screen shows no failure. */
      readonly mayHaveFailed?: true;
      /** What a dialog asks that may follow the turn with no hook. It is no request unless that dialog shows. */
      readonly mayAsk?: Ask;
    }
  | { readonly kind: 'usage_reported'; readonly measures: Measures }
  /** The agent keeps its turn open, to try again by itself when a usage limit resets. Null once it has stopped waiting. */
  | { readonly kind: 'limit_awaited'; readonly until: string | null }
  | { readonly kind: 'subagent_started' | 'subagent_ended' }
  | { readonly kind: 'compaction_started' | 'compaction_ended' };

/** The figures in one report of usage. Any that it leaves out stay as they were. */
export type Measures = Partial<Omit<Usage, 'limit'>>;

interface BeforeDialog {
  /** The call's dialog waits for this hook, and would replace a dialog that is up. So the hook is held until none is. */
  readonly replacesDialog?: true;
}

/** What a call asks of the user, whole. */
export interface Ask
  extends Pick<Decision, 'kind' | 'title' | 'detail' | 'format' | 'options'>,
    Partial<Pick<Decision, 'reason' | 'warnings' | 'questions'>> {
  /** What the call's dialog must show: the command, the file or the question. */
  readonly subject: string;
  /** The one file that it is about, where `detail` is not a diff that the agent wrote. */
  readonly path?: string;
  /** What it would do to that file, from which the card's diff gets its context and line numbers. */
  readonly change?: FileChange;
  /** What each question's text field shows while it is empty, for an agent whose model chooses those words. */
  readonly placeholders?: readonly string[];
}

export type FileChange =
  | { readonly kind: 'write' | 'append'; readonly text: string }
  | { readonly kind: 'replace'; readonly old: string; readonly text: string; readonly everywhere: boolean };

/** The hook reply that gives an answer, or null if keys must. Only for an agent that shows its dialog while the hook waits. */
export type HookReply = (answer: Answer) => object | null;
