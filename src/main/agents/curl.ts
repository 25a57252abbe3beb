import type { Environment } from '../providers/provider.ts';

/**
 * Settings by which curl posts its standard input to the gateway, as a pane. curl starts ten times sooner than Node,
 * on every tool call. The token is in a file, where `ps` does not show it.
 */
export function curlConfig(url: string, { INTERLOCK_TOKEN }: Environment, options: readonly string[]): string {
  return [
    `url = "${url}"`,
    `header = "Authorization: Bearer ${INTERLOCK_TOKEN}"`,
    'header = "Expect:"',
    'data-binary = "@-"',
    'noproxy = "*"',
    'silent',
    ...options,
  ].join('\n');
}
