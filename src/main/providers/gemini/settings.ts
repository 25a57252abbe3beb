/** What in the user's flags and settings keeps our hooks from running. The files are only read. */
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import type { CommandLine } from '../command-line.ts';
import { peekSettings } from '../hook-setup.ts';
import type { LaunchContext } from '../provider.ts';

/** Gemini shows this while a hook runs, and switches hooks off by it. */
export const HOOK_NAME = 'Interlock';

const SYSTEM_SETTINGS =
  process.platform === 'darwin'
    ? '/Library/Application Support/GeminiCli/settings.json'
    : '/etc/gemini-cli/settings.json';

const Names = z.array(z.string());
const Sandbox = z.union([z.boolean(), z.string(), z.object({ enabled: z.boolean() }).transform((box) => box.enabled)]);
const Settings = z.object({
  hooksConfig: z.object({ enabled: z.boolean(), disabled: Names }).partial().catch({}),
  security: z.object({ allowedExtensions: Names }).partial().catch({}),
  tools: z.object({ sandbox: Sandbox }).partial().catch({}),
});
type Settings = z.infer<typeof Settings>;

/** Names the cause, if there is one. */
export function obstacle(line: CommandLine, { cwd, env }: LaunchContext, home: string): string | undefined {
  const files = [
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || SYSTEM_SETTINGS,
    join(cwd, '.gemini/settings.json'),
    join(home, '.gemini/settings.json'),
  ].map((file) => ({ file, settings: peekSettings(file, (text) => Settings.parse(parse(text))) }));
  /** The first file that speaks decides, in Gemini's order of precedence. */
  const setting = (name: string, obstructs: (settings: Settings) => boolean | undefined): string | undefined => {
    const { file, settings } = files.find(({ settings }) => settings && obstructs(settings) !== undefined) ?? {};
    return settings && obstructs(settings) ? `${name} in ${file}` : undefined;
  };

  // A sandbox reaches neither our hook's command nor what the overlay's links lead to, such as the login.
  const sandbox = (): string | undefined => {
    if (env.GEMINI_SANDBOX) return isOn(env.GEMINI_SANDBOX) ? 'GEMINI_SANDBOX' : undefined;
    const dotEnv = firstDotEnv([cwd, home]);
    if (dotEnv?.sandbox) return isOn(dotEnv.sandbox) ? `GEMINI_SANDBOX in ${dotEnv.file}` : undefined;
    if (line.has('--no-sandbox') || line.values('-s', '--sandbox').includes('false')) return undefined;
    if (line.has('-s', '--sandbox')) return '--sandbox';
    return setting('tools.sandbox', ({ tools }) => (tools.sandbox === undefined ? undefined : isOn(tools.sandbox)));
  };
  return (
    setting('hooksConfig.enabled', ({ hooksConfig: { enabled } }) => (enabled === undefined ? undefined : !enabled)) ??
    setting('hooksConfig.disabled', ({ hooksConfig }) => hooksConfig.disabled?.includes(HOOK_NAME) || undefined) ??
    setting('security.allowedExtensions', ({ security }) => security.allowedExtensions?.some(() => true)) ??
    sandbox()
  );
}

/** Gemini reads only the first `.env` that it finds. */
function firstDotEnv(folders: readonly string[]): { file: string; sandbox: string | undefined } | undefined {
  return folders
    .flatMap((folder) => [join(folder, '.gemini/.env'), join(folder, '.env')])
    .map((file) => peekSettings(file, (text) => ({ file, sandbox: parseEnv(text).GEMINI_SANDBOX })))
    .find((found) => found !== undefined);
}

function isOn(sandbox: string | boolean): boolean {
  return !['', '0', 'false'].includes(String(sandbox).trim().toLowerCase());
}
