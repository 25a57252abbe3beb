/** One of a recipe's inputs, in its form. */

import type { ReactNode } from 'react';
import { hostOf, withoutHost } from '../../shared/host-names.ts';
import type { RecipeInput } from '../../shared/recipes.ts';
import { useAgents } from '../app/agents.ts';
import { useProfiles } from '../app/profiles.ts';
import { Choices, SeveralChoices } from '../controls/choices.tsx';
import { TextField } from '../controls/fields.tsx';

export type InputValue = string | string[];

interface Option {
  value: string;
  label: string;
}

export type Options = Record<'agents' | 'profiles', Option[]>;

/** A recipe runs on one machine, with the agents that are there. */
export function useOptions(host: string): Options {
  const [agents, profiles] = [useAgents((all) => all.agents), useProfiles(host)];
  return {
    agents: agents
      .filter(({ id, is_agent, exit_code }) => hostOf(id) === host && is_agent && exit_code === null)
      .map(({ id, title }) => ({ value: withoutHost(id), label: title })),
    profiles: profiles.filter(({ is_agent, path }) => is_agent && path).map(({ id, label }) => ({ value: id, label })),
  };
}

/** Where the recipe suggests nothing, each input for one agent gets a different one, the active pane's first. */
export function suggestions(
  inputs: RecipeInput[],
  options: Options,
  active: string | undefined,
): Record<string, InputValue> {
  const ids = options.agents.map(({ value }) => value);
  const spare = [...ids.filter((id) => id === active), ...ids.filter((id) => id !== active)];
  const suggest = ({ type, default: preset }: RecipeInput): InputValue => {
    if (type === 'text') return preset ?? '';
    if (type === 'agents' && preset === 'all') return ids;
    const wanted = [preset].flat();
    const choices = options[type === 'profiles' ? 'profiles' : 'agents'];
    if (type !== 'agent' && choices.length === 1) return choices.map(({ value }) => value);
    const named = choices
      .filter(({ value, label }) => wanted.includes(type === 'profiles' ? value : label))
      .map(({ value }) => value);
    return type === 'agent' ? (named[0] ?? spare.shift() ?? '') : named;
  };
  return Object.fromEntries(inputs.map((input) => [input.name, suggest(input)]));
}

interface InputFieldProps {
  input: RecipeInput;
  options: Options;
  value: InputValue;
  onChange(value: InputValue): void;
}

export function InputField({
  input: { type, label, default: preset },
  options,
  value,
  onChange,
}: InputFieldProps): ReactNode {
  if (type === 'text') {
    return (
      <TextField label={label} data-autofocus required={preset === null} value={String(value)} onChange={onChange} />
    );
  }
  const choices = options[type === 'profiles' ? 'profiles' : 'agents'];
  if (choices.length === 0) {
    return (
      <p className="field">
        <span>{label}</span>
        <span className="note">No agent is running. Start one first.</span>
      </p>
    );
  }
  return typeof value === 'string' ? (
    <Choices legend={label} choices={choices} chosen={value} onChoose={onChange} />
  ) : (
    <SeveralChoices legend={label} choices={choices} chosen={value} onChoose={onChange} />
  );
}
