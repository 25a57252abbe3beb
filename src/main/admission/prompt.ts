/** A prompt made ready for one agent, and how to recognise it wherever that agent shows it. */
import { basename } from 'node:path';
import { joinPictures, splitPictures } from '../../shared/attachments.ts';
import { betweenMentions, mentionOf } from '../../shared/mentions.ts';
import { quotePath } from '../../shared/shell-words.ts';
import type { Provider } from '../providers/provider.ts';
import { COLLAPSED_PASTE, type Composer, squash } from '../providers/reading.ts';
import type { Caller } from '../rights/caller.ts';
import { requireRightToPrompt } from '../rights/rules.ts';
import { checked, neutralised, slashCommandOf } from './hygiene.ts';
import { withFilesUnread } from './named-files.ts';
import type { Target } from './target.ts';

/** Enough of a prompt's start to know it by in a transcript. */
const HEAD_LENGTH = 40;
/** A pasted line of this kind, or such a path among others, may be taken out of the text and attached as a file. */
const FILE = /\.(?:png|jpe?g|gif|webp|avif|bmp|tiff?|svg|pdf|mp4|mov|webm)['"]?$|^\/\S+$/i;
/** Programs disagree on the width of these characters, so each can be overdrawn, along with a neighbour or two. */
const UNSURE_WIDTH = /[\p{M}\p{Cf}\p{Extended_Pictographic}\p{Emoji_Modifier}\u1160-\u11FF]/gu;
const LOSS_PER_UNSURE = 3;
/** This much of a paste's end is looked for in its echo. A border may cut into any more of it. */
const TAIL_LENGTH = 24;
/** A dialog could itself show a shorter text, such as `1` or `yes`, so that echo counts only right before the cursor. */
const DISTINCT_LENGTH = 12;

/** The text and its slash command, or a refusal if this caller may not send it to this program. */
export function permitted(
  written: string,
  provider: Provider,
  caller: Caller,
): { text: string; command: string | null } {
  const text = checked(written);
  const command = provider.isAgent ? slashCommandOf(text) : null;
  requireRightToPrompt(caller, provider, text, command);
  return { text, command };
}

export class Prompt {
  /** What it was made from. */
  readonly order: { readonly written: string; readonly caller: Caller };
  readonly text: string;
  /** What is pasted, each on its own: the pictures that the agent attaches, its preface if it needs one, and the text. */
  readonly pastes: readonly string[];
  readonly isCommand: boolean;
  /** The pane that sent it, if the operator did not. */
  readonly paneId: string | null;
  /** The text has letters whose width the agent may misjudge. */
  readonly mayBeMisdrawn: boolean;
  readonly #asDrawn: (text: string) => string;
  readonly #squashed: readonly string[];
  /** The pastes that are pictures, as they are drawn if the agent fails to attach them. */
  readonly #pictures: readonly string[];
  /** The text around the `@` files, for an agent that rewrites those. */
  readonly #aroundMentions: readonly string[];
  /** The lines and paths of the text, apart from those that may become attachments. */
  readonly #words: readonly string[];
  readonly #files: readonly string[];
  /** How many of its characters may be missing from the screen. */
  readonly #slack: number;

  constructor(written: string, provider: Provider, caller: Caller) {
    const { text, command } = permitted(written, provider, caller);
    this.order = { written, caller };
    // Another agent's words must never pass for the user's.
    const secondHand = (words: string): string => (provider.readsNamedFiles ? withFilesUnread(words) : words);
    const sender = caller.role === 'pane' ? secondHand(`the agent ${caller.name}`) : 'me';
    const signed = caller.role === 'pane' && command === null ? `[From ${sender}] ${secondHand(text)}` : text;
    this.text = provider.isAgent ? neutralised(signed) : text;
    this.paneId = caller.role === 'pane' ? caller.paneId : null;
    this.isCommand = command !== null;
    // Nothing may come before a command or a pane's signature, so there a picture stays a path.
    const mayAttach = !this.isCommand && caller.role !== 'pane';
    const { pictures, body } = (mayAttach && withPictures(text, provider)) || { pictures: [], body: this.text };
    const preface = this.isCommand ? null : provider.preface?.(body, sender);
    this.pastes = [...pictures, preface ?? '', body].filter((paste) => paste.trim() !== '');
    this.#pictures = pictures.map(squash);
    this.#asDrawn = (some): string => this.#shown(provider.asDrawn?.(some) ?? some);
    this.#squashed = this.pastes.map(this.#asDrawn);
    this.#aroundMentions = provider.rewritesMentions ? betweenMentions(body).map(this.#asDrawn) : [];
    const parts = body.split(/\n| (?=\/)/).map((part) => part.trim());
    const { files = [], words = [] } = Object.groupBy(parts, (part) => (FILE.test(part) ? 'files' : 'words'));
    [this.#files, this.#words] = [files.map(this.#asDrawn), words.map(this.#asDrawn)];
    const unsure = this.text.normalize('NFKD').match(UNSURE_WIDTH)?.length ?? 0;
    this.mayBeMisdrawn = unsure > 0;
    this.#slack = unsure * LOSS_PER_UNSURE + this.#files.join(COLLAPSED_PASTE).length + Math.sign(files.length);
  }

  /** The composer holds the first `count` pastes, and nothing else. */
  fills(composer: Composer, count = this.pastes.length): boolean {
    const shown = this.#shown(composer.text);
    return (
      shown !== '' && this.#forms(count).some((form) => (composer.clipped ? form.endsWith(shown) : form === shown))
    );
  }

  /**
   * A looser `fills`: the composer holds only characters of the prompt, and lacks no more than the agent may have
   * attached or the screen overdrawn. An edit can look the same, so this counts only while nobody has pressed a key.
   */
  mayFill({ text, clipped }: Composer): boolean {
    const [shown, preface] = [this.#shown(text), this.#squashed.slice(0, -1).join('')];
    if (this.#slack === 0 || shown.length <= preface.length) return false;
    const start = preface + COLLAPSED_PASTE.repeat(this.#files.length);
    return [this.#squashed.at(-1), COLLAPSED_PASTE].some(
      (rest) => lacking(shown, start + rest, clipped) <= this.#slack,
    );
  }

  /** The composer holds this prompt, perhaps beside other text. */
  isIn(composer: Composer): boolean {
    const shown = this.#shown(composer.text);
    return this.fills(composer) || this.#forms().some((form) => shown.includes(form));
  }

  /** The composer holds nothing but this prompt, or what a clearing that was cut short has left of it. */
  remainsIn(composer: Composer): boolean {
    const shown = this.#shown(composer.text);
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

  /** Whether a hook's text is this prompt, which the agent may have trimmed, wrapped in tags, or stripped of its files. */
  wasHeardAs(text: string): boolean {
    const heard = this.#asDrawn(text);
    if (heard.includes(this.#squashed.at(-1) ?? '')) return true;
    if (this.#aroundMentions.length > 1 && text.includes('@') && holdsInOrder(heard, this.#aroundMentions)) return true;
    if (this.#files.length === 0) return false;
    const words = this.#words.join('');
    // Of a prompt that is only files, their markers or their names are all that is left.
    if (words === '') return /^\uFFFC+$/.test(heard) || heard.endsWith(basename(this.#files.at(-1) ?? ''));
    return heard.includes(COLLAPSED_PASTE) && heard.includes(words);
  }

  /** A picture counts as its marker, whether the agent has attached it or has left its path. */
  #shown(text: string): string {
    return this.#pictures.reduce((shown, path) => shown.replaceAll(path, COLLAPSED_PASTE), squash(text));
  }

  /** The ways that the first `count` pastes may look in the composer: the last is drawn in full, or as a marker. */
  #forms(count = this.pastes.length): string[] {
    const before = this.#squashed.slice(0, count - 1).join('');
    return [before + this.#squashed[count - 1], before + COLLAPSED_PASTE];
  }
}

/** The pastes that attach a text's pictures, and the text that follows them. Null where their paths simply stay in it. */
function withPictures(whole: string, provider: Provider): { pictures: string[]; body: string } | null {
  const { text, pictures } = splitPictures(whole);
  if (pictures.length === 0 || !provider.pictures) return null;
  if (provider.pictures === 'pasted') {
    return { pictures: pictures.map((path) => `${quotePath(path)} `), body: neutralised(text) };
  }
  const mentions = pictures.map((path) => mentionOf(path, provider.mentionStyle ?? 'quoted'));
  return { pictures: [], body: neutralised(joinPictures({ text, pictures: mentions })) };
}

function holdsInOrder(text: string, parts: readonly string[]): boolean {
  let from = 0;
  return parts.every((part) => {
    const at = text.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
}

/** How many characters must be left out of `whole` to get `part`, or Infinity. A part that is `clipped` may start anywhere. */
function lacking(part: string, whole: string, clipped: boolean): number {
  let start = whole.length;
  for (let index = part.length - 1; index >= 0; index--) {
    start = start === 0 ? -1 : whole.lastIndexOf(part.charAt(index), start - 1);
    if (start < 0) return Infinity;
  }
  return whole.length - (clipped ? start : 0) - part.length;
}

/** Whether a screen that no rule reads has echoed a paste. A text field does, and a dialog does not. */
export function echoes(text: string, before: Target['frame'], after: Target['frame']): boolean {
  const tail = squash(text).slice(-TAIL_LENGTH);
  const copies = ({ lines }: Target['frame']): number => squash(lines.join('')).split(tail).length;
  const atCursor = squash(after.lines[after.cursor.y]?.slice(0, after.cursor.x) ?? '').endsWith(tail);
  return copies(after) > copies(before) && (tail.length >= DISTINCT_LENGTH || (atCursor && after.cursor.visible));
}
