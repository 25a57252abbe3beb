/** What a caller gave for a recipe's inputs, checked against the recipe and the agents that are open. */
import type { RecipeInput, RunRequest } from '../../../shared/recipes.ts';
import { Refusal } from '../../../shared/refusal.ts';
import type { Pane } from '../../agents/pane.ts';
import type { Registry } from '../../agents/registry.ts';
import type { Step } from './recipe.ts';

/** As many agents as one step may start. */
const MAX_PROFILES = 16;

/** An agent that a step sends its prompt to. */
export type Member = { agent: string; agent_id: string; folder: string; branch: string | null };

/** One input's value. `members` is set for an input that names agents, and `profiles` for one that lists profiles. */
export interface Value {
  readonly label: string;
  /** What `{{ inputs.NAME }}` gives. */
  readonly text: string;
  readonly members?: readonly Member[];
  readonly profiles?: readonly string[];
}

export type Values = ReadonlyMap<string, Value>;

export function bind(inputs: readonly RecipeInput[], given: RunRequest['inputs'], agents: Registry): Values {
  const written = new Map(Object.entries(given));
  const names = inputs.map(({ name }) => name);
  const unknown = [...written.keys()].find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new Refusal(
      'invalid_request',
      `The recipe has no input "${unknown}". It has: ${names.join(', ') || 'none'}.`,
    );
  }
  return new Map(inputs.map((input) => [input.name, boundValue(input, written.get(input.name), agents)]));
}

export function memberOf(pane: Pane, branch: string | null = null): Member {
  return { agent: pane.name, agent_id: pane.id, folder: pane.view().cwd, branch };
}

/** The profiles of the agents that a step starts. */
export function profilesOf({ start = [] }: Step, values: Values): readonly string[] {
  return typeof start === 'string' ? (values.get(start)?.profiles ?? []) : start;
}

export function foldersOf(members: readonly Member[] = []): string {
  return members.map(({ folder }) => folder).join(', ');
}

/** What a reference to an input gives. */
export function inputText([, name = '', field]: readonly string[], values: Values): string {
  const value = values.get(name);
  return field === 'folder' ? foldersOf(value?.members) : (value?.text ?? '');
}

function boundValue(input: RecipeInput, given: string | string[] | undefined, agents: Registry): Value {
  const { name, type, label } = input;
  const wrong = (cause: string): Refusal => new Refusal('invalid_request', `The input "${name}" ${cause}.`);
  const value = given ?? input.default ?? '';
  if (type === 'text') {
    if (typeof value !== 'string') throw wrong('takes text, not a list');
    if (input.default === null && !value.trim()) throw wrong('needs a value');
    return { label, text: value };
  }

  const listed = typeof value === 'string' && type !== 'agent' ? value.split(',') : [value].flat();
  const items = listed.map((item) => item.trim()).filter(Boolean);
  if (type === 'profiles') {
    const known = agents.profiles.agentIds;
    const unknown = items.find((profile) => !known.includes(profile));
    if (unknown) throw wrong(`takes ${known.join(', ')}, but not "${unknown}"`);
    if (items.length === 0 || items.length > MAX_PROFILES) throw wrong(`needs 1 to ${MAX_PROFILES} profiles`);
    return { label, text: items.join(', '), profiles: items };
  }

  const isAll = type === 'agents' && value === 'all';
  const panes = isAll ? agents.list().filter(takesTurns) : [...new Set(items.map((item) => agents.get(item)))];
  const unfit = panes.find((pane) => !takesTurns(pane));
  if (unfit) throw wrong(`names ${unfit.name}, where no agent is running`);
  if (panes.length === 0) throw wrong('needs an agent');
  if (type === 'agent' && panes.length > 1) throw wrong('takes one agent');
  return { label, text: panes.map((pane) => pane.name).join(', '), members: panes.map((pane) => memberOf(pane)) };
}

function takesTurns(pane: Pane): boolean {
  const { is_agent, exit_code } = pane.view();
  return is_agent && exit_code === null;
}
