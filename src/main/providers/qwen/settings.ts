/** Reads Qwen Code's settings files. None of them is ever written. */
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { z } from 'zod';
import { agentHome, parseJsonc, peekSettings } from '../agent-files.ts';
import type { Invocation } from '../provider.ts';

export const DEFAULTS_VARIABLE = 'QWEN_CODE_SYSTEM_DEFAULTS_PATH';
const SYSTEM_FOLDER = process.platform === 'darwin' ? '/Library/Application Support/QwenCode' : '/etc/qwen-code';

/** The parts of a system-defaults file that ours adds to. Everything else is carried over as it is. */
const Defaults = z.looseObject({
  hooks: z.record(z.string(), z.unknown()).default({}),
  mcpServers: z.record(z.string(), z.unknown()).default({}),
  permissions: z.looseObject({ allow: z.array(z.unknown()).default([]) }).default({ allow: [] }),
});

const Settings = z.object({
  disableAllHooks: z.boolean().optional(),
  general: z.object({ vimMode: z.boolean().optional() }).optional(),
  tools: z.object({ executionSandbox: z.unknown().optional() }).optional(),
  env: z.record(z.string(), z.unknown()).optional(),
});
type Settings = z.infer<typeof Settings>;

/** The system defaults that Qwen would read without us. A broken file throws, so that Qwen meets it and complains. */
export function ownDefaults(invocation: Invocation): z.infer<typeof Defaults> {
  const file = defaultsFile(invocation);
  const { data } = Defaults.safeParse(existsSync(file) ? parseJsonc(new TextDecoder().decode(readFileSync(file))) : {});
  if (!data) throw new Error(`${file} is not a valid settings file`);
  return data;
}

/** A setting's value in the file that ranks highest of those that have it. */
export function setting<Value>(invocation: Invocation, pick: (file: Settings) => Value | undefined): Value | undefined {
  const files = [
    systemFile(invocation),
    join(invocation.cwd, '.qwen/settings.json'),
    join(homeOf(invocation), 'settings.json'),
    defaultsFile(invocation),
  ];
  return files.map((file) => pick(settingsIn(file))).find((value) => value !== undefined);
}

function defaultsFile(invocation: Invocation): string {
  const usual = join(dirname(systemFile(invocation)), 'system-defaults.json');
  return resolve(invocation.cwd, variable(invocation, DEFAULTS_VARIABLE) ?? usual);
}

function systemFile(invocation: Invocation): string {
  const named = variable(invocation, 'QWEN_CODE_SYSTEM_SETTINGS_PATH');
  return resolve(invocation.cwd, named ?? join(SYSTEM_FOLDER, 'settings.json'));
}

/** Qwen also takes these variables from the user's own files, but never from a project's. */
function variable(invocation: Invocation, name: string): string | undefined {
  const home = homeOf(invocation);
  const inFile = (folder: string): string | undefined => peekSettings(join(folder, '.env'), parseEnv)?.[name];
  const value =
    invocation.env[name] ||
    inFile(home) ||
    inFile(invocation.env.HOME ?? homedir()) ||
    settingsIn(join(home, 'settings.json')).env?.[name];
  return typeof value === 'string' && value !== '' ? value : undefined;
}

function homeOf(invocation: Invocation): string {
  return agentHome(invocation, 'QWEN_HOME', '.qwen');
}

function settingsIn(file: string): Settings {
  return peekSettings(file, (text) => Settings.parse(parseJsonc(text))) ?? {};
}
