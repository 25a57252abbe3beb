/** An id that says what it names, such as `dec_3f9c2a71b0e4`. It is random, so one from an earlier run names nothing. */
export function newId(prefix: string): string {
  return `${prefix}_${crypto.randomUUID().slice(-12)}`;
}
