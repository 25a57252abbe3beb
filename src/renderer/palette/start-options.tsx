/** The start form's model and permission mode. Neither is remembered, so no agent skips its permissions by habit. */
import { TriangleAlert } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import type { PermissionMode, StartOptionsView } from '../../shared/agents.ts';
import { Choices } from '../controls/choices.tsx';
import { LineField } from '../controls/fields.tsx';

const LABELS: Record<PermissionMode, string> = {
  plan: 'Plan',
  ask: 'Ask first',
  edits: 'Allow edits',
  auto: 'Auto',
  skip: 'Skip all checks',
};

interface FieldProps<Value> {
  options: StartOptionsView;
  value: Value;
  onChange(value: Value): void;
}

export function ModelField({ options, value, onChange }: FieldProps<string>): ReactNode {
  const list = useId();
  return (
    <>
      <LineField
        label="Model"
        placeholder={`Optional: ${options.model_hint}`}
        list={list}
        value={value}
        onChange={onChange}
      />
      <datalist id={list}>
        {options.models.map((model) => (
          <option key={model} value={model} />
        ))}
      </datalist>
    </>
  );
}

export function PermissionsField({ options, value, onChange }: FieldProps<PermissionMode | undefined>): ReactNode {
  const modes = options.permission_modes;
  return (
    <>
      <Choices<PermissionMode | 'default'>
        legend="Permissions"
        choices={[{ value: 'default', label: 'Default' }, ...modes.map(({ id }) => ({ value: id, label: LABELS[id] }))]}
        chosen={value ?? 'default'}
        onChoose={(chosen) => onChange(chosen === 'default' ? undefined : chosen)}
      />
      <p className="note effect" aria-live="polite" data-unchecked={value === 'skip'}>
        {value === 'skip' && <TriangleAlert />}
        {modes.find(({ id }) => id === value)?.effect ?? 'The agent’s own settings decide what it asks you.'}
      </p>
    </>
  );
}
