/**
 * Reads JSON of any size in bounded memory, by leaving out the ends of very long strings and lists as they arrive. It is
 * for hooks: a payload holds a tool's whole input and output, and one that was refused would go around the fence.
 */
import { createHash, type Hash } from 'node:crypto';
import { LEFT_OUT } from '../../shared/abridged.ts';
import { MAX_PROMPT_BYTES } from '../../shared/prompts.ts';
import { nextSlice } from '../store/slices.ts';

const KIB = 1024;
/** In bytes, with an escape as one. A prompt is a field of the payload itself, and must be heard whole. */
const LONGEST_FIELD = MAX_PROMPT_BYTES * 1.5;
/** For a string further in, such as a file's text. A card compares and keeps all of it, and nobody reads more there. */
const LONGEST_INNER = 256 * KIB;
/** Parsing a member of a list or an object takes about as long as parsing this many bytes of a string. */
const MEMBER_WEIGHT = 64;
/** Once this much is kept, only short strings and the first members follow, which leaves room for ids and paths. */
const CROWDED = { weight: 2048 * KIB, longestInner: 4 * KIB, members: 64 };
/** No agent's payload comes near this after abridging, so one that does counts as unreadable. */
const MOST_WEIGHT = 16_384 * KIB;
/** Each hook reads its share as it arrives, so the shares of all can fall into one turn of the event loop. */
const SLICE_BYTES = 128 * KIB;

const [QUOTE, BACKSLASH, COMMA, LETTER_U] = [0x22, 0x5c, 0x2c, 0x75];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
/** In place of a count of hex digits: the letter after a backslash comes next. */
const ESCAPE_LETTER = -1;

/** Rejects if the body is not JSON. */
export async function abridgedJson(request: Request): Promise<unknown> {
  const length = Number(request.headers.get('content-length') ?? Infinity);
  if (length <= LONGEST_INNER || !request.body) return request.json();
  const abridger = new Abridger();
  let sinceSlice = 0;
  for await (const chunk of request.body as unknown as AsyncIterable<Uint8Array>) {
    abridger.write(chunk);
    sinceSlice += chunk.length;
    if (sinceSlice < SLICE_BYTES) continue;
    sinceSlice = 0;
    await nextSlice();
  }
  await nextSlice();
  return abridger.parse();
}

interface OpenString {
  /** How many more bytes may be kept. */
  room: number;
  /** How many hex digits of an escape are still to come, or `ESCAPE_LETTER`. */
  escape: number;
  /** Of what is left out. The mark ends in it, so that two calls which differ only there do not pass for one. */
  rest: Hash | null;
}

export class Abridger {
  readonly #kept: Buffer[] = [];
  /** The lists and objects that are open and kept, the innermost last. */
  readonly #open: { readonly isList: boolean; members: number }[] = [];
  #string: OpenString | null = null;
  /** While the rest of a list or an object is left out: how many closing brackets that takes, its own included. */
  #skippedDepth = 0;
  #weight = 0;

  write(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length && this.#weight <= MOST_WEIGHT; ) {
      at = this.#string ? this.#readString(bytes, at, this.#string) : this.#readBetweenStrings(bytes, at);
    }
  }

  parse(): unknown {
    if (this.#weight > MOST_WEIGHT) throw new SyntaxError('The JSON has too many parts.');
    return JSON.parse(Buffer.concat(this.#kept).toString());
  }

  /** Reads up to the string's end, the place where it is cut, or the last byte. Gives the place to go on from. */
  #readString(bytes: Uint8Array, from: number, string: OpenString): number {
    let { room, escape: pending } = string;
    let at = from;
    for (; at < bytes.length; at++) {
      const byte = bytes[at] ?? 0;
      if (pending === ESCAPE_LETTER) pending = byte === LETTER_U ? 4 : 0;
      else if (pending > 0) pending--;
      else if (byte === QUOTE || (room <= 0 && !string.rest && startsCharacter(byte))) break;
      else {
        room--;
        if (byte === BACKSLASH) pending = ESCAPE_LETTER;
      }
    }
    string.room = room;
    string.escape = pending;
    if (string.rest) string.rest.update(bytes.subarray(from, at));
    else this.#keep(bytes, from, at);
    if (at === bytes.length) return at;
    if (bytes[at] !== QUOTE) {
      string.rest = createHash('sha256');
      return at;
    }
    if (string.rest) this.#mark(`… ${LEFT_OUT}: ${string.rest.digest('hex').slice(0, 32)}]`);
    this.#keep(bytes, at, at + 1);
    this.#string = null;
    return at + 1;
  }

  /** Reads up to the next string, the place where leaving out begins or ends, or the last byte. */
  #readBetweenStrings(bytes: Uint8Array, from: number): number {
    for (let at = from; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === QUOTE) {
        this.#keep(bytes, from, at + 1);
        this.#string = { room: this.#roomForString, escape: 0, rest: null };
        return at + 1;
      }
      const [opens, closes] = [
        byte === OPEN_LIST || byte === OPEN_OBJECT,
        byte === CLOSE_LIST || byte === CLOSE_OBJECT,
      ];
      if (this.#skippedDepth > 0) {
        this.#skippedDepth += Number(opens) - Number(closes);
        if (this.#skippedDepth === 0) return at;
      } else if (opens) {
        this.#open.push({ isList: byte === OPEN_LIST, members: 1 });
        this.#weight += MEMBER_WEIGHT;
      } else if (closes) {
        this.#open.pop();
      } else if (byte === COMMA && !this.#takesMember()) {
        this.#keep(bytes, from, at + 1);
        this.#mark(this.#open.at(-1)?.isList ? `"${LEFT_OUT}]"` : `"${LEFT_OUT}]":null`);
        this.#skippedDepth = 1;
        return at + 1;
      }
    }
    this.#keep(bytes, from, bytes.length);
    return bytes.length;
  }

  get #isCrowded(): boolean {
    return this.#weight > CROWDED.weight;
  }

  get #roomForString(): number {
    if (this.#skippedDepth > 0) return Infinity;
    if (this.#open.length <= 1) return LONGEST_FIELD;
    return this.#isCrowded ? CROWDED.longestInner : LONGEST_INNER;
  }

  /** The payload itself keeps all its fields, since any of them may say what the hook is. */
  #takesMember(): boolean {
    const inner = this.#open.length > 1 ? this.#open.at(-1) : undefined;
    this.#weight += MEMBER_WEIGHT;
    return !inner || inner.members++ < CROWDED.members || !this.#isCrowded;
  }

  #keep(bytes: Uint8Array, from: number, to: number): void {
    if (this.#skippedDepth > 0) return;
    // A copy, since a view would keep the whole chunk in memory.
    this.#kept.push(Buffer.from(bytes.subarray(from, to)));
    this.#weight += to - from;
  }

  #mark(text: string): void {
    this.#kept.push(Buffer.from(text));
  }
}

function startsCharacter(byte: number): boolean {
  return (byte & 0xc0) !== 0x80;
}
