/** The mark that stands where part of a very large hook was left out. It needs no escaping in JSON. */
export const LEFT_OUT = '[Interlock left out the rest';

export function isAbridged(text: string): boolean {
  return text.includes(LEFT_OUT);
}
