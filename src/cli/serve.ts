import { Command, Option } from 'commander';
import { addressFile } from '../main/gateway/address.ts';
import { APP_ROOT } from './app-root.ts';
import { dataDirOption } from './data-dir-option.ts';
import { firstSteps } from './first-steps.ts';

const HOW_TO_GO_ON = '`interlock` or `interlock serve` takes them back, and `interlock stop` ends them.';

interface ServeOptions {
  readonly dataDir: string;
  readonly firstSteps?: true;
  readonly as?: 'successor' | 'stand-in' | 'on-demand';
}

export function serveCommand(): Command {
  return new Command('serve')
    .description('run the agents and the gateway with no window')
    .addOption(dataDirOption())
    .option('--first-steps', 'print how to send a first prompt with curl')
    .addOption(new Option('--as <role>').choices(['successor', 'stand-in', 'on-demand']).hideHelp())
    .action(serve);
}

async function serve({ dataDir, as: role, ...options }: ServeOptions): Promise<void> {
  const [{ Host, obeySignals }, { exitNow }, { FolderInUse }] = await Promise.all([
    import('../main/host.ts'),
    import('../main/terminal/kernel.ts'),
    import('../main/store/claim.ts'),
  ]);
  const host = new Host({ dataDir, appRoot: APP_ROOT, role: role ?? 'serve' });
  obeySignals(host);
  const running = host.run((core) => {
    console.log(`Interlock is listening on ${core.url}\nIts token is in ${addressFile(dataDir)}`);
    if (options.firstSteps) console.log(firstSteps(core.url, addressFile(dataDir)));
    core.keeper.failed.on((problem) => console.error(`interlock: ${problem}`));
    return () => {};
  });
  // `attach` only wants some core to run, and another may have been quicker.
  const ending = await running.catch((error) =>
    role === 'on-demand' && error instanceof FolderInUse ? null : Promise.reject(error),
  );
  if (!ending || ending.kind === 'stopped') return;
  // After a hang-up there is no terminal to say it in.
  if (ending.kind === 'handed_over') console.log(`The panes go on in the background. ${HOW_TO_GO_ON}`);
  exitNow(0);
}
