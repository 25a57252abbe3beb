/** What `interlock doctor` looks at. It sees programs as a new pane would, and changes no setting. */
import { execFile } from 'node:child_process';
import { accessSync, constants, existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import manifest from '../../package.json' with { type: 'json' };
import { findProgram, paneEnvironment } from '../main/agents/environment.ts';
import { type LaunchRequest, prepareLaunch } from '../main/agents/launch.ts';
import { findVersion, judgeVersion } from '../main/agents/version.ts';
import { logOf } from '../main/keeper/background.ts';
import { askKeeper } from '../main/keeper/socket.ts';
import { Profiles } from '../main/providers/profiles.ts';
import type { Environment, Provider } from '../main/providers/provider.ts';
import { INSTALLABLE, PROVIDERS } from '../main/providers/registry.ts';
import { readSettings } from '../main/settings/file.ts';
import { defaultDataDir } from '../main/store/data-dir.ts';
import type { AgentView } from '../shared/agents.ts';
import type { CoreView } from '../shared/core.ts';
import { describeMistake } from '../shared/declared.ts';
import { DEFAULT_SETTINGS, describeProblem, type Settings } from '../shared/settings.ts';
import { listAgents } from './agents.ts';
import { APP_ROOT } from './app-root.ts';
import { NotRunning } from './client.ts';
import { connect } from './connect.ts';
import type { CommonOptions } from './options.ts';

export interface Check {
  readonly name: string;
  /** `warn` is for what Interlock runs without. */
  readonly status: 'ok' | 'warn' | 'fail';
  readonly detail: string;
}

const BUS_TIMEOUT_MS = 3000;
const NOTIFICATIONS = 'org.freedesktop.Notifications';

export async function examine(options: CommonOptions): Promise<Check[]> {
  const dataDir = options.dataDir ?? defaultDataDir();
  const env = await paneEnvironment(process.env);
  const { settings, checks } = checkSettings(join(dataDir, 'settings.jsonc'));
  const groups = await Promise.all([
    checkDataDir(dataDir),
    checks,
    checkProgram('bash', 'Hooks need it', env),
    checkProgram('curl', 'An agent typed into a shell is not tracked without it', env),
    checkNotifications(env),
    ...INSTALLABLE.map((provider) => checkAgent(provider, settings, env)),
    checkDeclared(new Profiles(dataDir), env),
    checkRunning(options, dataDir),
  ]);
  return groups.flat();
}

function checkDataDir(dataDir: string): Check {
  const name = 'data folder';
  try {
    const found = statSync(dataDir, { throwIfNoEntry: false });
    if (!found) return { name, status: 'ok', detail: `${dataDir} will be made at the first start.` };
    if (!found.isDirectory()) return { name, status: 'fail', detail: `${dataDir} is not a folder.` };
    accessSync(dataDir, constants.R_OK | constants.W_OK);
    return { name, status: 'ok', detail: dataDir };
  } catch (error) {
    return { name, status: 'fail', detail: (error as Error).message };
  }
}

function checkSettings(file: string): { settings: Settings; checks: Check[] } {
  const check = (status: Check['status'], detail: string): Check => ({ name: 'settings', status, detail });
  if (!existsSync(file)) return { settings: DEFAULT_SETTINGS, checks: [check('ok', 'The defaults are in force.')] };
  const read = readSettings(file, { platform: process.platform, profiles: PROVIDERS.map(({ id }) => id) });
  if (read.ok) return { settings: read.settings, checks: [check('ok', file)] };
  const checks = read.problems.map((problem) => check('fail', describeProblem(file, problem)));
  return { settings: DEFAULT_SETTINGS, checks };
}

function checkProgram(name: string, need: string, env: Environment): Check {
  const found = findProgram(name, env, process.cwd());
  return { name, status: found ? 'ok' : 'fail', detail: found ?? `Not on the PATH. ${need}: install it.` };
}

async function checkNotifications(env: Environment): Promise<Check> {
  const name = 'notifications';
  const program = findProgram('dbus-send', env, process.cwd());
  if (!program)
    return { name, status: 'warn', detail: 'Not checked, as there is no dbus-send to ask the desktop with.' };
  const question = [
    `--dest=${NOTIFICATIONS}`,
    '/org/freedesktop/Notifications',
    `${NOTIFICATIONS}.GetServerInformation`,
  ];
  try {
    const options = { env, timeout: BUS_TIMEOUT_MS };
    const { stdout } = await promisify(execFile)(program, ['--session', '--print-reply', ...question], options);
    return { name, status: 'ok', detail: `Shown by ${/string "(.*)"/.exec(stdout)?.[1] ?? 'the desktop'}.` };
  } catch {
    return {
      name,
      status: 'warn',
      detail: 'No notification service answers, so only the window shows what needs you.',
    };
  }
}

async function checkAgent(provider: Provider, settings: Settings, paneEnv: Environment): Promise<Check[]> {
  const { id: name } = provider;
  const configured = settings.agents[name];
  const env = { ...paneEnv, ...configured?.env };
  const command = configured?.command ?? provider.command({ env, appRoot: APP_ROOT });
  const invocation = { command, env, cwd: process.cwd() };
  const [program = ''] = command;
  const found = findProgram(program, env, invocation.cwd);
  if (!found) return [{ name, status: 'warn', detail: `"${program}" is not on the PATH.` }];

  const version = judgeVersion(provider, await findVersion(provider, invocation));
  const tested = version?.in_range ? 'a tested version' : `tested with ${version?.tested}`;
  const detail = `${version?.found ?? 'An unknown version'} at ${found}; ${tested}.`;
  return [{ name, status: version?.in_range ? 'ok' : 'warn', detail }, checkHooks({ provider, ...invocation })];
}

function checkDeclared({ all, mistakes }: Profiles, env: Environment): Check[] {
  const found = all.flatMap(({ id: name, declared, command }): Check[] => {
    if (!declared) return [];
    const [program = ''] = command({ env, appRoot: APP_ROOT });
    if (findProgram(program, { ...env, ...declared.env }, process.cwd())) {
      return [{ name, status: 'ok', detail: `Declared in ${declared.path}.` }];
    }
    return [{ name, status: 'warn', detail: `"${program}" is not on the PATH.` }];
  });
  return [
    ...found,
    ...mistakes.map((each): Check => ({ name: 'agent file', status: 'fail', detail: describeMistake(each) })),
  ];
}

/** Prepares a launch as a pane would, and runs nothing. */
function checkHooks(request: Omit<LaunchRequest, 'runDir' | 'appRoot'>): Check {
  const runDir = mkdtempSync(join(tmpdir(), 'interlock-doctor-'));
  const env = { ...request.env, INTERLOCK_URL: 'http://127.0.0.1', INTERLOCK_TOKEN: 'none' };
  const { silenced } = prepareLaunch({ ...request, env, runDir, appRoot: APP_ROOT });
  rmSync(runDir, { recursive: true, force: true });
  const detail = silenced?.detail ?? 'Nothing found turns them off in this folder.';
  const status = !silenced ? 'ok' : silenced.state === 'screen_only' ? 'warn' : 'fail';
  return { name: `${request.provider.id} hooks`, status, detail };
}

const CORE_KINDS = {
  window: 'in its window',
  serve: 'under `interlock serve`',
  background: 'in the background',
};

async function checkRunning(options: CommonOptions, dataDir: string): Promise<Check[]> {
  const name = 'Interlock';
  try {
    const client = connect(options);
    const [core, agents] = await Promise.all([client.call('core.get', {}).catch(() => null), listAgents(client)]);
    const how = core ? ` ${CORE_KINDS[core.kind]}, as process ${core.pid}` : '';
    return [
      { name, status: 'ok', detail: `Running${how}. Open panes: ${agents.length}.` },
      ...(core ? checkCore(core) : []),
      ...agents.flatMap((agent) => [checkPane(agent), ...checkChannel(agent)]),
    ];
  } catch (error) {
    const isAbsent = error instanceof NotRunning;
    const keeper = isAbsent ? await checkLoneKeeper(dataDir) : [];
    return [{ name, status: isAbsent ? 'warn' : 'fail', detail: (error as Error).message }, ...keeper];
  }
}

function checkCore({ version, keeper_pid }: CoreView): Check[] {
  const keeper: Check = keeper_pid
    ? { name: 'keeper', status: 'ok', detail: `Process ${keeper_pid} keeps the panes through a quit or a crash.` }
    : { name: 'keeper', status: 'warn', detail: 'None runs, so the panes will end when the core does.' };
  const outdated = `${version} runs, and ${manifest.version} is installed. \`interlock restart\` gives it the panes.`;
  return version === manifest.version ? [keeper] : [keeper, { name: 'version', status: 'warn', detail: outdated }];
}

async function checkLoneKeeper(dataDir: string): Promise<Check[]> {
  const { pid, panes } = (await askKeeper(dataDir, 'describe').catch(() => null))?.done ?? {};
  const advice = `${logOf(dataDir)} says why. Start Interlock to get them back, or end them with \`interlock stop\`.`;
  const detail = `Process ${pid} still holds panes (${panes}), but no core would start. ${advice}`;
  return pid === undefined ? [] : [{ name: 'keeper', status: 'fail', detail }];
}

function checkPane({ name, label, pid, exit_code, headless }: AgentView): Check {
  const state = exit_code !== null ? 'has exited' : headless ? 'runs headless' : `runs as process ${pid}`;
  return { name: `pane ${name}`, status: 'ok', detail: `${label} ${state}.` };
}

function checkChannel({ name, is_agent, exit_code, state }: AgentView): Check[] {
  if (!is_agent || exit_code !== null) return [];
  return state.observation_channels.map((channel) => ({
    name: `hooks of ${name}`,
    status: channel.state === 'active' ? 'ok' : 'warn',
    detail: [channel.state, channel.detail].filter(Boolean).join(': '),
  }));
}
