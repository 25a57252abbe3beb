/** Turns terminal input into keys. A sequence or a paste may arrive in any number of pieces. */

const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
const UNFINISHED = /^\x1b(\[[0-?]*[ -/]*|O)?$/;
const TOKEN = /^(?:\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b[^\x1b]?|\p{Cc}|\P{Cc}+)/u;

const NAMED = {
  enter: ['\r'],
  newline: ['\n', '\x1b\r', '\x1b[13;2u'],
  escape: ['\x1b'],
  cancel: ['\x03'],
  end_of_input: ['\x04'],
  backspace: ['\x7f', '\b'],
  delete: ['\x1b[3~'],
  delete_word: ['\x17', '\x1b\x7f'],
  clear: ['\x15'],
  up: ['\x1b[A', '\x1bOA'],
  down: ['\x1b[B', '\x1bOB'],
  right: ['\x1b[C', '\x1bOC'],
  left: ['\x1b[D', '\x1bOD'],
  home: ['\x01', '\x1b[H', '\x1bOH', '\x1b[1~'],
  end: ['\x05', '\x1b[F', '\x1bOF', '\x1b[4~'],
};
type KeyName = keyof typeof NAMED;

const NAMES = new Map(Object.entries(NAMED).flatMap(([name, codes]) => codes.map((code) => [code, name as KeyName])));

export type Key = { readonly name: KeyName } | { readonly name: 'text' | 'paste'; readonly text: string };

export class KeyDecoder {
  #pending = '';

  decode(input: string): Key[] {
    const keys: Key[] = [];
    this.#pending += input;
    while (this.#pending && !UNFINISHED.test(this.#pending)) {
      if (this.#pending.startsWith(PASTE_START)) {
        const end = this.#pending.indexOf(PASTE_END);
        if (end < 0) break;
        keys.push({ name: 'paste', text: plain(this.#pending.slice(PASTE_START.length, end)) });
        this.#pending = this.#pending.slice(end + PASTE_END.length);
        continue;
      }
      const [token = this.#pending] = TOKEN.exec(this.#pending) ?? [];
      this.#pending = this.#pending.slice(token.length);
      const name = NAMES.get(token);
      if (name) keys.push({ name });
      else if (/^\P{Cc}/u.test(token)) keys.push({ name: 'text', text: token });
    }
    return keys;
  }

  /** Input has paused, so a lone ESC is the Escape key and not the start of a sequence. */
  pause(): Key[] {
    if (this.#pending !== '\x1b') return [];
    this.#pending = '';
    return [{ name: 'escape' }];
  }
}

function plain(pasted: string): string {
  return pasted.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '');
}
