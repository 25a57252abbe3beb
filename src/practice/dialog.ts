/** One request's dialog: the page that shows, and what keys do to it. Only a form has more than one page. */
import type { PracticeRequest } from '../main/providers/practice/hooks.ts';
import { Draft } from './draft.ts';
import type { Key } from './keys.ts';

/** What the user answered on one page: the labels that were picked, and any words of their own. */
export interface Reply {
  readonly chosen: readonly string[];
  readonly words: string | null;
}

interface Page {
  readonly detail: string;
  readonly choices: readonly string[];
  /** The label of a last choice, which opens a field for the user's own words. */
  readonly field?: string;
  readonly multiple?: boolean;
}

export class Dialog {
  readonly request: PracticeRequest;
  /** Null cancels. */
  readonly close: (replies: Reply[] | null) => void;
  readonly ticked = new Set<number>();
  highlight = 0;
  /** Set while the field is open. */
  words: Draft | null = null;
  readonly #replies: Reply[] = [];

  constructor(request: PracticeRequest, close: Dialog['close']) {
    this.request = request;
    this.close = close;
  }

  get page(): Page {
    const question = this.request.questions?.[this.#replies.length];
    if (!question) return this.request;
    const { text, options, multiple } = question;
    return { detail: text, choices: options.map(({ label }) => label), field: 'Something else', multiple };
  }

  /** As in real agents, a bare Enter takes the highlighted choice, and that starts on Yes. */
  press(key: Key): void {
    const { choices, field, multiple } = this.page;
    const length = choices.length + (field ? 1 : 0);
    if (this.words) this.#type(this.words, key);
    else if (key.name === 'enter' && multiple) this.#turnPage(null);
    else if (key.name === 'enter') this.#pick(this.highlight);
    else if (key.name === 'up') this.highlight = (this.highlight + length - 1) % length;
    else if (key.name === 'down') this.highlight = (this.highlight + 1) % length;
    else if (key.name === 'text' && key.text === ' ' && multiple) this.#pick(this.highlight);
    else if (key.name === 'text' && /^[1-9]$/.test(key.text) && Number(key.text) <= length) {
      this.#pick(Number(key.text) - 1);
    }
  }

  #type(words: Draft, key: Key): void {
    if (key.name === 'escape') this.words = null;
    else if (key.name !== 'enter') words.edit(key);
    else if (!words.isEmpty) this.#turnPage(words.take().text);
  }

  #pick(place: number): void {
    const { choices, multiple } = this.page;
    if (place === choices.length) this.words = new Draft();
    else if (!this.ticked.delete(place)) this.ticked.add(place);
    if (!multiple && !this.words) this.#turnPage(null);
  }

  #turnPage(words: string | null): void {
    const chosen = this.page.choices.filter((_, place) => this.ticked.has(place));
    if (chosen.length === 0 && words === null) return;
    this.#replies.push({ chosen, words });
    this.ticked.clear();
    this.highlight = 0;
    this.words = null;
    if (this.#replies.length >= (this.request.questions?.length ?? 1)) this.close(this.#replies);
  }
}
