import { join } from 'node:path';
import { Command } from 'commander';
import { APP_ROOT } from './app-root.ts';
import { dataDirOption } from './data-dir-option.ts';

export function openCommand(): Command {
  return new Command('open')
    .description('run the desktop app in the foreground')
    .addOption(dataDirOption())
    .action(({ dataDir }: { dataDir: string }) => {
      // The launcher starts the app itself when `open` is spelt this way. Other spellings come by here.
      const launcher = join(APP_ROOT, 'bin', 'interlock');
      process.execve?.(launcher, [launcher, 'open', '--data-dir', dataDir], process.env);
    });
}
