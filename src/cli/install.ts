import { Command } from 'commander';
import { RELEASE } from '../shared/release.ts';
import { APP_ROOT } from './app-root.ts';
import { Failure } from './failure.ts';
import { type CommonOptions, hostOption, jsonOption } from './options.ts';
import { note, print } from './output.ts';

export function installCommand(): Command {
  return new Command('install')
    .description('install or upgrade Interlock on another machine, in your home there; its panes keep running')
    .addOption(hostOption())
    .addOption(jsonOption())
    .addHelpText('after', '\nExamples:\n  interlock install --host box')
    .action(installThere);
}

async function installThere({ host, ...options }: CommonOptions): Promise<void> {
  if (!host) throw new Failure('usage', 'Name the machine with --host.');
  const [{ destinationOf, failureOfSsh }, { install, refuseIfUnfit }, { Tunnel }] = await Promise.all([
    import('./ssh.ts'),
    import('../main/remote/install.ts'),
    import('../main/remote/tunnel.ts'),
  ]);
  try {
    using tunnel = await Tunnel.open(await destinationOf(host), { signal: new AbortController().signal });
    await refuseIfUnfit(tunnel);
    await install(tunnel, { appRoot: APP_ROOT, env: process.env, report: (step) => note(options, step) });
  } catch (error) {
    throw failureOfSsh(host, error);
  }
  print(options, { status: 'ok', host, ...RELEASE }, `Interlock ${RELEASE.version} is installed on ${host}.`);
}
