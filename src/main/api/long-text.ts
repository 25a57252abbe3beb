/**
 * A reply with a text of many megabytes. Joining strings is free until the result is first read, which then copies all of
 * it in one step. So the pieces are remembered, and the gateway writes those and never reads the whole.
 */
const piecesByReply = new WeakMap<object, { readonly field: string; readonly pieces: readonly string[] }>();

export function withLongText<Field extends string>(field: Field, pieces: readonly string[]): Record<Field, string> {
  const reply = { [field]: pieces.reduce((text, piece) => text + piece, '') } as Record<Field, string>;
  piecesByReply.set(reply, { field, pieces });
  return reply;
}

export function longTextOf(reply: object, field: string): readonly string[] | undefined {
  const known = piecesByReply.get(reply);
  return known?.field === field ? known.pieces : undefined;
}
