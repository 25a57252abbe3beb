/** Any program can print a link, and other schemes start programs or open local files. */
const OPENABLE = ['http:', 'https:', 'mailto:'];

/** The address as it would be opened, with a look-alike host spelt out; null if it may not be. */
export function openableLink(text: string): string | null {
  const url = URL.parse(text);
  return url && OPENABLE.includes(url.protocol) ? url.href : null;
}

/** Whether a web address means the machine that it is opened on. */
export function isLoopback(text: string): boolean {
  const { hostname = '' } = URL.parse(text) ?? {};
  return /(^|\.)localhost\.?$|^(127|0)(\.\d+){3}$|^\[::(1|ffff:7f[\da-f:]+)?\]$/.test(hostname);
}
