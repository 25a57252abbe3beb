/** What a provider's screen rules make of one frame. Nothing past this point knows how any agent draws itself. */
import type { Decision, DecisionKind, DecisionOption } from '../../shared/decisions.ts';
import type { Tristate } from '../../shared/state.ts';

export interface Reading {
  /** The rule that made this reading, such as `claude.permission`. */
  readonly rule: string;
  /** `blocked` awaits a choice. `unknown` is a picker, an overlay, a composer that leads `elsewhere`, or no rule. */
  readonly activity: 'idle' | 'working' | 'blocked' | 'unknown';
  readonly pendingInput: Tristate;
  /** The prompts in the agent's own queue, as far as each is drawn, without a closing ellipsis. */
  readonly queued: readonly string[];
  readonly composer: Composer | null;
  readonly dialog: Dialog | null;
  /** Set when the newest thing in the conversation says that the turn was cut short. */
  readonly ending: Ending | null;
  /** What the title or a status escape says. These flicker, and `idle` may also mean blocked. */
  readonly signal: 'working' | 'idle' | null;
  /** The screen shows work that goes on beside the conversation, such as a background agent. */
  readonly background: boolean;
  /** The commands that the screen shows running, past any approval, perhaps cut short. Unset if it cannot tell. */
  readonly running?: readonly string[];
  /** Nothing is known to move while this agent works, so a screen that stands still is no sign that it has finished. */
  readonly workMayStandStill?: true;
  /** How full the context is, for an agent that tells this only on its screen. */
  readonly contextPercent?: number;
  /** The conversation in view, without spinners, clocks, tips and whatever else ticks by itself. */
  readonly transcript: string;
}

/** Stands in a composer's text or a queue row for the agent's marker of a collapsed paste. */
export const COLLAPSED_PASTE = '\uFFFC';

export interface Composer {
  /** What somebody put there. A placeholder is no text. */
  readonly text: string;
  /** There may be more text than is in view. */
  readonly clipped: boolean;
  /** Where Enter leads: to the agent, to an open completion list, or `elsewhere`, such as a shell or a side agent. */
  readonly route: 'agent' | 'completion' | 'elsewhere';
  /** Set where the screen shows a vim mode. In `insert`, Esc only changes the mode. */
  readonly vimMode?: 'insert' | 'normal';
  /** Set where the agent's usual submit key would not send a prompt from this screen, and these keys do. */
  readonly submitKey?: string;
}

/** It goes to the next core, so it is plain data. */
export interface Dialog extends Partial<Pick<Decision, 'format' | 'reason' | 'warnings' | 'questions'>> {
  readonly kind: DecisionKind;
  readonly title: string;
  /** What is asked about, as far as it is in view. It holds still while the highlight moves. */
  readonly detail: string;
  /** What can be answered for the user. Empty where only the terminal will do. */
  readonly choices: readonly Choice[];
  /** The dialog takes keys as choices now: it is not parked behind a draft, nor editing text. */
  readonly armed: boolean;
  /** It asks about the prompt that was just submitted, which then goes to the model whatever the answer. */
  readonly holdsPrompt?: true;
  /** The command, file, question or tool that it names, for telling one request's dialog from another's. */
  readonly subject?: Subject;
}

/** `rows` are as drawn, so a row may end in mid-word. `cut` is the side on which more rows may be out of view. */
export type Subject =
  | { readonly kind: 'command' | 'question'; readonly rows: readonly string[]; readonly cut?: 'start' | 'end' }
  | { readonly kind: 'files'; readonly paths: readonly string[] }
  /** An edit whose path is cut short or out of view, and which is known by its changed lines too. */
  | { readonly kind: 'edit'; readonly pathStart: string; readonly lines: readonly string[] }
  | { readonly kind: 'tool'; readonly heading: string };

/** A question's ids are its option numbers, from `1`. */
export interface Choice extends DecisionOption {
  /** Picks exactly this choice, wherever the highlight is. */
  readonly keys: string;
  /** The choice takes a message, but its dialog has no field for one. It leads to the composer, where the message goes. */
  readonly messageGoesAsPrompt?: true;
  /** For an agent that then asks to confirm: the keys to press once the screen matches that rule. */
  readonly confirm?: { readonly rule: string; readonly keys: string };
}

export interface Ending {
  readonly result: 'interrupted' | 'known_failure';
  readonly errorClass: ErrorClass | null;
  /** For a refused prompt: what the hook said, as far as it is in view. For a usage limit: the agent's notice. */
  readonly words?: string;
}

/** `prompt_refused` is a prompt that a hook of the user's kept from the model. */
export type ErrorClass = 'rate_limit' | 'authentication_failed' | 'server_error' | 'prompt_refused' | 'unknown';

/** A screen that no rule knows. Other readings are written as changes to it, so they claim only what they saw. */
export const UNRECOGNISED: Reading = {
  rule: 'unrecognised',
  activity: 'unknown',
  pendingInput: 'unknown',
  queued: [],
  composer: null,
  dialog: null,
  ending: null,
  signal: null,
  background: false,
  transcript: '',
};

/**
 * Text with wrapping, padding and invisible characters taken out, for comparing what was sent with what is drawn. Its
 * letters are taken apart too, since an agent may draw one as its parts, as Kimi Code does with Thai.
 */
export function squash(text: string): string {
  return text.normalize('NFKD').replace(/[\s\p{Cf}\p{Variation_Selector}]/gu, '');
}
