/** The model and the permission mode that an agent can be started with, and the flags that choose them. */
import type { AgentSpec, PermissionMode, StartOptionsView } from '../../shared/agents.ts';
import { Refusal } from '../../shared/refusal.ts';
import { CommandLine, type Syntax } from './command-line.ts';

export interface StartOptions {
  readonly syntax: Syntax;
  /** Every spelling of the flag that names a model. The first is the one that we add. */
  readonly modelFlags: readonly [string, ...string[]];
  /** Names that the agent itself resolves to a current model. Any other name is passed on too. */
  readonly models: readonly string[];
  /** What the agent takes for a model's name. */
  readonly modelHint: string;
  /** Every flag that sets permissions. A chosen mode replaces them all, since they would conflict with it or outrank it. */
  readonly permissionFlags: readonly string[];
  /** `effect` completes a sentence that begins with the agent's name. */
  readonly modes: {
    readonly [Mode in PermissionMode]?: { readonly flags: readonly string[]; readonly effect: string };
  };
}

type Chosen = Pick<AgentSpec, 'model' | 'permission_mode'>;

/** The command with the flags for what was chosen, in place of any that it had. With nothing chosen, it is unchanged. */
export function withStartOptions(
  command: readonly string[],
  { model, permission_mode: mode }: Chosen,
  { label, startOptions }: { readonly label: string; readonly startOptions?: StartOptions },
): readonly string[] {
  if (model === undefined && mode === undefined) return command;
  if (!startOptions) throw new Refusal('invalid_request', `${label} has no model or permission mode to choose.`);
  const { syntax, modelFlags, permissionFlags, modes } = startOptions;
  const modeFlags = mode ? modes[mode]?.flags : [];
  if (!modeFlags) {
    const known = Object.keys(modes).join(', ');
    const hint = known ? `Its modes are ${known}.` : 'It has no modes.';
    throw new Refusal('invalid_request', `${label} has no permission mode "${mode}". ${hint}`);
  }
  const rest = new CommandLine(command, syntax).without([
    ...(model ? modelFlags : []),
    ...(mode ? permissionFlags : []),
  ]);
  return new CommandLine(rest, syntax).with([...(model ? [modelFlags[0], model] : []), ...modeFlags]);
}

export function viewOfStartOptions(label: string, { models, modelHint, modes }: StartOptions): StartOptionsView {
  return {
    models: [...models],
    model_hint: modelHint,
    permission_modes: Object.entries(modes).map(([id, { effect }]) => ({
      id: id as PermissionMode,
      effect: `${label} ${effect}.`,
    })),
  };
}
