/** A prompt made ready for one agent, and how to recognise it wherever that agent shows it. */
import { Refusal } from '../../shared/refusal.ts';
import type { Provider } from '../providers/provider.ts';
import { COLLAPSED_PASTE, type Composer, squash } from '../providers/reading.ts';
import type { Caller } from './caller.ts';
import { checked, neutralised, slashCommandOf } from './hygiene.ts';

/** Other commands change an agent's permissions, model or login, which is not for another agent to do. */
const COMMANDS_FOR_PANES = ['/compact', '/clear', '/new'];
/** Enough of a prompt's start to know it by in a transcript. */
const HEAD_LENGTH = 40;

/** The text and its slash command, or a refusal if this caller may not send it to this program. */
export function permitted(
  written: string,
  { isAgent }: Provider,
  caller: Caller,
): { text: string; command: string | null } {
  const text = checked(written);
  const command = isAgent ? slashCommandOf(text) : null;
  if (caller.role === 'pane' && !isAgent)
    throw new Refusal('forbidden', 'Only the operator may write to a plain shell.');
  if (caller.role === 'pane' && command !== null && !COMMANDS_FOR_PANES.includes(command)) {
    throw new Refusal('forbidden', `An agent may send ${COMMANDS_FOR_PANES.join(', ')}, but not ${command}.`);
  }
  // A command cannot be signed, so words after it would reach the model as the user's.
  if (caller.role === 'pane' && command !== null && text.trim() !== command) {
    throw new Refusal('forbidden', `An agent may send ${command} only by itself, with no other text.`);
  }
  return { text, command };
}

export class Prompt {
  readonly text: string;
  /** What is pasted, each on its own: the agent's preface, if it needs one, and the text. */
  readonly pastes: readonly string[];
  readonly isCommand: boolean;
  /** The pane that sent it, if the operator did not. */
  readonly paneId: string | null;
  readonly #squashed: readonly string[];

  constructor(written: string, provider: Provider, caller: Caller) {
    const { text, command } = permitted(written, provider, caller);
    // Another agent's words must never pass for the user's.
    const signed = caller.role === 'pane' && command === null ? `[From the agent ${caller.name}] ${text}` : text;
    this.text = provider.isAgent ? neutralised(signed) : text;
    this.paneId = caller.role === 'pane' ? caller.paneId : null;
    this.isCommand = command !== null;
    const sender = caller.role === 'pane' ? `the agent ${caller.name}` : 'me';
    const preface = this.isCommand ? null : provider.preface?.(this.text, sender);
    this.pastes = preface ? [preface, this.text] : [this.text];
    this.#squashed = this.pastes.map(squash);
  }

  /** The composer holds the first `count` pastes, and nothing else. */
  fills(composer: Composer, count = this.pastes.length): boolean {
    const shown = squash(composer.text);
    return (
      shown !== '' && this.#forms(count).some((form) => (composer.clipped ? form.endsWith(shown) : form === shown))
    );
  }

  /** The composer holds this prompt, perhaps beside other text. */
  isIn(composer: Composer): boolean {
    const shown = squash(composer.text);
    return this.fills(composer) || this.#forms().some((form) => shown.includes(form));
  }

  /** The composer holds nothing but this prompt, or what a clearing that was cut short has left of it. */
  remainsIn(composer: Composer): boolean {
    const shown = squash(composer.text);
    return (
      this.fills(composer) ||
      this.#forms().some((form) => (composer.clipped ? form.includes(shown) : form.startsWith(shown)))
    );
  }

  /** How many rows of the agent's queue could be this prompt. Rows are cut off, so each need only start like it. */
  rowsIn(queued: readonly string[]): number {
    const forms = this.#forms();
    return queued.map(squash).filter((row) => row !== '' && forms.some((form) => form.startsWith(row))).length;
  }

  echoesIn(transcript: string): number {
    return squash(transcript).split(this.#squashed.join('').slice(0, HEAD_LENGTH)).length - 1;
  }

  /** The agent may have trimmed the text, or wrapped it in tags. */
  wasHeardAs(text: string): boolean {
    return squash(text).includes(this.#squashed.at(-1) ?? '');
  }

  /** The last paste may be drawn in full, or as a marker. */
  #forms(count = this.pastes.length): string[] {
    const before = this.#squashed.slice(0, count - 1).join('');
    return [before + this.#squashed[count - 1], before + COLLAPSED_PASTE];
  }
}
