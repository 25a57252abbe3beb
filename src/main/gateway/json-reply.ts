/** A reply as JSON. A large one is written in slices, at its reader's pace, and is never one string. */
import type { Context } from 'hono';
import { longTextOf } from '../api/long-text.ts';
import { nextSlice } from '../store/slices.ts';

/** In characters. Writing this much takes a few milliseconds. */
const SLICE = 256 * 1024;
/** Writing a value takes about as long as writing this many characters of a string. */
const VALUE_WEIGHT = 16;

export function jsonReply(http: Context, reply: object, status: 200 | 201 = 200): Response {
  if (roomAfter(reply, SLICE * 8) >= 0) return http.json(reply, status);
  const pieces = piecesOf(reply);
  const body = new ReadableStream<Uint8Array>({
    async pull(stream): Promise<void> {
      await nextSlice();
      let text = '';
      let piece = pieces.next();
      for (; !piece.done; piece = pieces.next()) {
        text += piece.value;
        if (text.length >= SLICE) break;
      }
      stream.enqueue(Buffer.from(text));
      if (piece.done) stream.close();
    },
  });
  return new Response(body, { status, headers: { 'content-type': 'application/json' } });
}

/** The JSON of plain data, in pieces of about a slice at most. */
export function* piecesOf(value: unknown): Generator<string, void> {
  if (roomAfter(value, SLICE) >= 0) {
    yield JSON.stringify(value) ?? 'null';
  } else if (typeof value === 'string') {
    yield* piecesOfText([value]);
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      yield index === 0 ? '[' : ',';
      yield* piecesOf(item);
    }
    yield ']';
  } else {
    const fields = Object.entries(value as object).filter(([, field]) => field !== undefined);
    yield '{';
    for (const [index, [name, field]] of fields.entries()) {
      yield `${index === 0 ? '' : ','}${JSON.stringify(name)}:`;
      const parts = longTextOf(value as object, name);
      yield* parts ? piecesOfText(parts) : piecesOf(field);
    }
    yield '}';
  }
}

function* piecesOfText(parts: readonly string[]): Generator<string, void> {
  yield '"';
  for (const part of parts) {
    // The halves of a character that is split here are written as escapes, which a reader joins again.
    for (let at = 0; at < part.length; at += SLICE) yield JSON.stringify(part.slice(at, at + SLICE)).slice(1, -1);
  }
  yield '"';
}

/** What the value leaves of this room. It looks no further once that is below zero. */
function roomAfter(value: unknown, room: number): number {
  let left = room - VALUE_WEIGHT;
  if (typeof value === 'string') return left - value.length;
  if (typeof value !== 'object' || value === null) return left;
  for (const member of Array.isArray(value) ? value : Object.values(value)) {
    left = roomAfter(member, left);
    if (left < 0) break;
  }
  return left;
}
