/** Any program can print a link, and other schemes start programs or open local files. */
const OPENABLE = ['http:', 'https:', 'mailto:'];

/** The address as it would be opened, with a look-alike host spelt out; null if it may not be. */
export function openableLink(text: string): string | null {
  const url = URL.parse(text);
  return url && OPENABLE.includes(url.protocol) ? url.href : null;
}
