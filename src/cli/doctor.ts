import type { Command } from 'commander';
import { EXITS } from './failure.ts';
import { type CommonOptions, gatewayCommand } from './options.ts';
import { columns, print } from './output.ts';

export function doctorCommand(): Command {
  return gatewayCommand('doctor', 'check the agents, hooks, notifications and settings, and show what runs').action(
    async (options: CommonOptions) => {
      if (options.host) return (await import('./ssh.ts')).runCommandThere(options.host, 'doctor', options);
      const { examine } = await import('./checks.ts');
      const checks = await examine(options);
      const ok = checks.every(({ status }) => status !== 'fail');
      print(options, { ok, checks }, columns(checks.map(({ status, name, detail }) => [status, name, detail])));
      if (!ok) process.exitCode = EXITS.error.status;
    },
  );
}
