/** What in the user's flags and settings keeps our hooks from running. The files are only read. */
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseEnv } from 'node:util';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { orElse } from '../../terminal/or-else.ts';
import { agentHome, peekSettings, upwardsFrom } from '../agent-files.ts';
import type { CommandLine } from '../command-line.ts';
import { PLUGIN, pluginFolder } from '../preload.ts';
import type { Invocation, LaunchContext } from '../provider.ts';

/** Gemini shows this name while our hook runs, and the user can switch the hook off by it. */
export const HOOK_NAME = 'Interlock';

const SYSTEM_SETTINGS =
  process.platform === 'darwin'
    ? '/Library/Application Support/GeminiCli/settings.json'
    : '/etc/gemini-cli/settings.json';

const Names = z.array(z.string());
const Switch = z.object({ enabled: z.boolean() }).transform(({ enabled }) => enabled);
const Settings = z.object({
  advanced: z.object({ ignoreLocalEnv: z.boolean() }).partial().catch({}),
  hooksConfig: z.object({ enabled: z.boolean(), disabled: Names }).partial().catch({}),
  security: z
    .object({ allowedExtensions: Names, folderTrust: Switch.optional().catch(undefined) })
    .partial()
    .catch({}),
  tools: z
    .object({ sandbox: z.union([z.boolean(), z.string(), Switch]) })
    .partial()
    .catch({}),
});
type Settings = z.infer<typeof Settings>;

interface Found<Value> {
  readonly file: string;
  readonly value: Value | undefined;
}

/** The flag or setting that keeps our hooks from running, if there is one. */
export function silencingCause(line: CommandLine, context: LaunchContext): string | undefined {
  const files = settingsFiles(context);
  return (
    causeIn(files, 'hooksConfig.enabled', ({ hooksConfig: { enabled } }) =>
      enabled === undefined ? undefined : !enabled,
    ) ??
    causeIn(
      files,
      'hooksConfig.disabled',
      ({ hooksConfig }) => hooksConfig.disabled?.includes(HOOK_NAME) || undefined,
    ) ??
    allowListCause(files, realPath(pluginFolder(context))) ??
    (line.has('-e', '--extensions') ? undefined : disablingRule(context)) ??
    sandboxCause(files, line, context)
  );
}

/** Names a setting and its file, if it `silences` in the strongest file that sets it. Undefined stands for not set. */
function causeIn(
  files: string[],
  name: string,
  silences: (found: Settings) => boolean | undefined,
): string | undefined {
  const found = firstSet(files, silences);
  return found?.value ? `${name} in ${found.file}` : undefined;
}

function allowListCause(files: string[], extension: string): string | undefined {
  const cause = causeIn(files, 'security.allowedExtensions', ({ security: { allowedExtensions: patterns } }) =>
    patterns?.length === 0 ? false : patterns?.every((pattern) => !matches(pattern, extension)),
  );
  return cause && `${cause}. Add "^/.*/${PLUGIN}$" to that list to allow them`;
}

/** The sandbox that holds all of Gemini is out of the preload's reach. `security.toolSandboxing` does no harm. */
function sandboxCause(files: string[], line: CommandLine, invocation: Invocation): string | undefined {
  if (invocation.env.GEMINI_SANDBOX) return isOn(invocation.env.GEMINI_SANDBOX) ? 'GEMINI_SANDBOX' : undefined;
  const ignoresLocal = line.has('--ignore-env') || firstSet(files, ({ advanced }) => advanced.ignoreLocalEnv)?.value;
  const dotEnv = isTrusted(invocation) ? firstDotEnv(invocation, ignoresLocal ?? false) : undefined;
  if (dotEnv?.value) return isOn(dotEnv.value) ? `GEMINI_SANDBOX in ${dotEnv.file}` : undefined;
  if (line.has('--no-sandbox') || line.values('-s', '--sandbox').includes('false')) return undefined;
  if (line.has('-s', '--sandbox')) return '--sandbox';
  return causeIn(files, 'tools.sandbox', ({ tools }) =>
    tools.sandbox === undefined ? undefined : isOn(tools.sandbox),
  );
}

/** `/extensions disable` saves a rule: `!` if it disables, a folder, and `*` for those below. The last that fits decides. */
function disablingRule(invocation: Invocation): string | undefined {
  const file = join(homeOf(invocation), '.gemini/extensions/extension-enablement.json');
  const here = join(realPath(invocation.cwd), '/');
  const rule = peekSettings(file, (text) => Names.parse(parse(text)[PLUGIN].overrides))?.findLast((rule) => {
    const folder = rule.replace(/^!|\*$/g, '');
    return rule.endsWith('*') ? here.startsWith(folder) : here === folder;
  });
  return rule?.startsWith('!') ? `the rule for ${PLUGIN} in ${file}` : undefined;
}

/** The files that Gemini takes settings from, the strongest first. A project's counts only in a trusted folder. */
function settingsFiles(invocation: Invocation, withProject = isTrusted(invocation)): string[] {
  const { cwd, env } = invocation;
  const system = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || SYSTEM_SETTINGS;
  return [
    system,
    ...(withProject ? [join(cwd, '.gemini/settings.json')] : []),
    join(homeOf(invocation), '.gemini/settings.json'),
    env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), 'system-defaults.json'),
  ];
}

function firstSet<Value>(files: string[], pick: (found: Settings) => Value | undefined): Found<Value> | undefined {
  return files
    .map((file) => ({ file, value: peekSettings(file, (text) => pick(Settings.parse(parse(text)))) }))
    .find(({ value }) => value !== undefined);
}

/**
 * Whether Gemini trusts the working folder. Of the rules for the folders around it, that with the longest path decides.
 */
function isTrusted(invocation: Invocation): boolean {
  const { command, cwd, env } = invocation;
  if (env.GEMINI_RESTRICTED_MODE === 'true' || env.GEMINI_CLI_TRUST_WORKSPACE === 'false') return false;
  if (env.GEMINI_CLI_TRUST_WORKSPACE === 'true' || command.includes('--skip-trust')) return true;
  if (firstSet(settingsFiles(invocation, false), ({ security }) => security.folderTrust)?.value === false) return true;

  const list = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(homeOf(invocation), '.gemini/trustedFolders.json');
  const around = upwardsFrom(realPath(cwd));
  const [rule] = (peekSettings(list, (text) => Object.entries(parse(text))) ?? [])
    .filter(([path, level]) => around.includes(realPath(level === 'TRUST_PARENT' ? dirname(path) : path)))
    .sort(([one], [other]) => other.length - one.length);
  return rule?.[1] === 'TRUST_FOLDER' || rule?.[1] === 'TRUST_PARENT';
}

/** Gemini reads only the first `.env` that it finds, from its folder upwards and then in the home folder. */
function firstDotEnv(invocation: Invocation, ignoresLocal: boolean): Found<string> | undefined {
  const home = homeOf(invocation);
  const namesIn = (folder: string): string[] =>
    ignoresLocal && folder !== home ? ['.gemini/.env'] : ['.gemini/.env', '.env'];
  const file = [...upwardsFrom(realPath(invocation.cwd)), home]
    .flatMap((folder) => namesIn(folder).map((name) => join(folder, name)))
    .find((candidate) => existsSync(candidate));
  return file ? { file, value: peekSettings(file, (text) => parseEnv(text).GEMINI_SANDBOX) } : undefined;
}

export function homeOf(invocation: Invocation): string {
  return agentHome(invocation, 'GEMINI_CLI_HOME', '');
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

/** Gemini skips a pattern that is no regular expression. */
function matches(pattern: string, text: string): boolean {
  return orElse(() => new RegExp(pattern).test(text), false);
}

function isOn(sandbox: string | boolean): boolean {
  return !['', '0', 'false'].includes(String(sandbox).trim().toLowerCase());
}
