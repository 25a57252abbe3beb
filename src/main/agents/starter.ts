/** Turns what a caller asked for into a program to run: its provider, command, folder and environment. */
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { z } from 'zod';
import { AgentSpec, type ProfileView } from '../../shared/agents.ts';
import { Refusal } from '../../shared/refusal.ts';
import { resumable } from '../providers/command-line.ts';
import type { Profiles } from '../providers/profiles.ts';
import type { Environment, Headless, Provider } from '../providers/provider.ts';
import { shell } from '../providers/shell/index.ts';
import { viewOfStartOptions, withStartOptions } from '../providers/start-options.ts';
import type { SettingsFile } from '../settings/file.ts';
import { expandFolder, findProgram, paneEnvironment } from './environment.ts';

/** What is stored of each open pane: enough to start it again where it was. */
export const SavedPane = z.object({
  id: z.string(),
  spec: AgentSpec.required({ name: true, profile: true, cwd: true }),
  conversation: z.string().nullable(),
  /** A turn was running, and nothing has been seen to end it. */
  cut_short: z.boolean().optional(),
});
export type SavedPane = z.infer<typeof SavedPane>;

export interface Plan {
  readonly provider: Provider;
  readonly command: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
  /** The conversation that the command resumes. */
  readonly conversation: string | null;
  /** The agent stopped in the middle of that conversation's last turn. */
  readonly cutShort: boolean;
  /** It is the user's shell, and not a command that a caller chose. */
  readonly isOwnShell: boolean;
  /** Its pane goes when the user quits it, as an editor's does. */
  readonly closesWhenLeft?: boolean;
  /** Set for an agent that runs with no terminal. */
  readonly headless: Headless | null;
  /** Why it cannot be run. */
  readonly failure: string | null;
}

export class Starter {
  readonly #appRoot: string;
  readonly environment: Promise<Environment>;
  readonly #settings: SettingsFile;
  readonly #profiles: Profiles;

  constructor(appRoot: string, env: NodeJS.ProcessEnv, settings: SettingsFile, profiles: Profiles) {
    this.#profiles = profiles;
    this.#settings = settings;
    this.#appRoot = appRoot;
    this.environment = paneEnvironment(env);
  }

  async profiles(): Promise<ProfileView[]> {
    const startable = this.#profiles.all.filter(({ declared }) => !declared?.mistakes.length);
    const plans = await Promise.all(startable.map(({ id }) => this.plan({ profile: id })));
    return plans.map(
      ({ provider: { id, label, isAgent, headless, mentionStyle, startOptions }, command: [program = ''], env }) => ({
        id,
        label,
        is_agent: isAgent,
        path: findProgram(program, env, homedir()),
        headless: headless ? (headless.runsToolsUnasked ? 'runs_tools_unasked' : 'denies_tools') : null,
        mention_style: mentionStyle ?? 'quoted',
        start_options: startOptions ? viewOfStartOptions(label, startOptions) : null,
      }),
    );
  }

  async plan(spec: AgentSpec): Promise<Plan> {
    const provider = spec.profile ? this.#profiles.byId(spec.profile) : this.#profiles.forCommand(spec.command ?? []);
    const configured = this.#settings.current.agents[provider.id];
    const env = { ...(await this.environment), ...(configured ?? provider.declared)?.env, ...spec.env };
    const given = spec.command ?? configured?.command ?? provider.command({ env, appRoot: this.#appRoot });
    const command = withStartOptions(given, spec, provider);
    const cwd = expandFolder(spec.cwd ?? '~', env);
    const isOwnShell = !provider.isAgent && !spec.command;
    return {
      provider,
      command,
      cwd,
      env,
      isOwnShell,
      headless: headlessMode(spec, provider),
      conversation: null,
      cutShort: false,
      failure: failureOf(command, cwd, env),
    };
  }

  /** Nothing is replayed: no first prompt is sent again, and a program that ran to do one thing gives way to a shell. */
  async planAgain(saved: SavedPane): Promise<Plan> {
    const { spec, cut_short: cutShort = false } = saved;
    const conversation = resumable(saved.conversation);
    try {
      const first = await this.plan(spec);
      if (first.headless) return { ...first, conversation, cutShort };
      const lasting = first.provider.isInteractive?.(first.command) ?? true;
      const command = lasting && first.provider.resume?.(first.command, conversation);
      if (command) return { ...first, command, conversation, cutShort: cutShort && first.provider.isAgent };
      return await this.plan({ ...withoutStartOptions(spec), profile: shell.id, command: undefined });
    } catch (error) {
      // The record is kept as it is, for a version of Interlock that can use it.
      const { cwd, env } = spec;
      const stand = await this.plan({ profile: shell.id, cwd, env });
      return { ...stand, isOwnShell: false, conversation, cutShort, failure: (error as Error).message };
    }
  }
}

/** A model and a permission mode were chosen for one program, and never pass to another that takes its pane. */
export function withoutStartOptions<Spec extends AgentSpec>(spec: Spec): Omit<Spec, 'model' | 'permission_mode'> {
  const { model: _model, permission_mode: _mode, ...rest } = spec;
  return rest;
}

function headlessMode(spec: AgentSpec, { label, headless }: Provider): Headless | null {
  if (!spec.headless) return null;
  if (!headless) throw new Refusal('invalid_request', `${label} has no headless mode.`);
  if (headless.runsToolsUnasked && spec.permission_mode) {
    throw new Refusal('invalid_request', `Headless, ${label} never asks, so it takes no permission mode.`);
  }
  if (headless.runsToolsUnasked && !spec.allow_unasked_tools) {
    throw new Refusal(
      'invalid_request',
      `Headless, ${label} runs its tools without asking. Set allow_unasked_tools to accept that.`,
    );
  }
  return headless;
}

function failureOf([program = '']: readonly string[], cwd: string, env: Environment): string | null {
  if (!isFolder(cwd)) return `There is no folder ${cwd}.`;
  return findProgram(program, env, cwd)
    ? null
    : `The program "${program}" was not found. Install it, or put it on the PATH.`;
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
