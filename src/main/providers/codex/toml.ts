/** A value as Codex's `-c` flag takes it: TOML on one line. */
export function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}=${inlineToml(item)}`);
  return `{${pairs.join(',')}}`;
}
