/** The labelled rows of a form. */
import { type ComponentProps, type ReactNode, useId } from 'react';
import { request } from '../app/bridge.ts';
import { complain } from '../app/toast.tsx';

interface FieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
}

type PropsOf<Tag extends 'input' | 'textarea'> = FieldProps & Omit<ComponentProps<Tag>, keyof FieldProps>;

export function LineField({ label, onChange, ...input }: PropsOf<'input'>): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      <input type="text" {...input} onChange={({ target }) => onChange(target.value)} />
    </label>
  );
}

export function TextField({ label, onChange, ...textarea }: PropsOf<'textarea'>): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      <textarea {...textarea} onChange={({ target }) => onChange(target.value)} />
    </label>
  );
}

export function FolderField({ label, value, onChange }: FieldProps): ReactNode {
  const id = useId();
  const browse = (): void => {
    request('folders.choose', { from: value }).then((chosen) => onChange(chosen ?? value), complain);
  };
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input id={id} type="text" required value={value} onChange={({ target }) => onChange(target.value)} />
      <button type="button" className="button" onClick={browse}>
        Browse…
      </button>
    </div>
  );
}
