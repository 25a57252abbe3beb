import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { configuredHosts } from './ssh-config.ts';

function homeWith(files: Record<string, string>) {
  const home = mkdtempSync(join(tmpdir(), 'interlock-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  mkdirSync(join(home, '.ssh/conf.d'), { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(home, '.ssh', name), text);
  return home;
}

test('the names are read as users write them, through includes, and without patterns', () => {
  const HOME = homeWith({
    config:
      '\ufeffHost box gpu-1 # mine\r\n  HostName 10.0.0.1\r\n#Host old\nInclude conf.d/* missing\nhost="lab" *.corp !x\n',
    'conf.d/work': '\tHOST\tjump -oProxyCommand=id\nInclude ~/.ssh/config\nHost box',
  });
  expect(configuredHosts({ HOME })).toEqual(['box', 'gpu-1', 'lab', 'jump']);
});

test('the config that INTERLOCK_SSH names takes the place of the usual one', () => {
  const HOME = homeWith({ config: 'Host usual', 'my own': 'Host own' });
  expect(configuredHosts({ HOME, INTERLOCK_SSH: `ssh -4 -F '${HOME}/.ssh/my own' -q` })).toEqual(['own']);
  expect(configuredHosts({ HOME: join(HOME, 'nobody') })).toEqual([]);
});
