import { join } from 'node:path';
import { Command } from 'commander';
import { APP_ROOT } from './app-root.ts';
import { dataDirOption } from './data-dir-option.ts';
import { firstSteps } from './first-steps.ts';

const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const;

export function serveCommand(): Command {
  return new Command('serve')
    .description('run the agents and the gateway with no window')
    .addOption(dataDirOption())
    .option('--first-steps', 'print how to send a first prompt with curl')
    .action(serve);
}

async function serve(options: { dataDir: string; firstSteps?: true }): Promise<void> {
  // The listeners stay: Ctrl+C under npm arrives more than once, and a repeat must not cut the closing short.
  const stopped = new Promise((stop) => {
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
  });
  const { startCore } = await import('../main/core.ts');
  const core = await startCore({ dataDir: options.dataDir, appRoot: APP_ROOT });
  const gatewayFile = join(options.dataDir, 'gateway.json');
  console.log(`Interlock is listening on ${core.url}\nIts token is in ${gatewayFile}`);
  if (options.firstSteps) console.log(firstSteps(core.url, gatewayFile));
  await stopped;
  await core.close();
}
