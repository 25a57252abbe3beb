/** The hosts that the user's SSH config names. ssh itself can only be asked about one host at a time. */
import { globSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { isHostName } from '../../shared/host-names.ts';
import { orElse } from '../terminal/or-else.ts';

/** Patterns are left out, since they name no machine. */
export function configuredHosts({ HOME = homedir(), INTERLOCK_SSH = '' }: NodeJS.ProcessEnv): string[] {
  const pathOf = (written: string): string =>
    resolve(
      HOME,
      '.ssh',
      written.replace(/^(~|\$HOME)(?=\/)/, () => HOME),
    );
  const [chosen = 'config'] = wordsOf(/\s-F\s*(.*)/.exec(INTERLOCK_SSH)?.[1] ?? '');
  const [files, hosts] = [new Set([pathOf(chosen)]), new Set<string>()];
  for (const file of files) {
    const text = orElse(() => new TextDecoder().decode(readFileSync(file)), '');
    for (const [, keyword = '', rest = ''] of text.matchAll(/^[ \t]*(host|include)[ \t=]+([^#\r\n]*)/gim)) {
      for (const word of wordsOf(rest)) {
        if (keyword.toLowerCase() === 'include') for (const other of globSync(pathOf(word)).sort()) files.add(other);
        else if (isHostName(word)) hosts.add(word);
      }
    }
  }
  return [...hosts];
}

function wordsOf(text: string): string[] {
  return (text.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));
}
