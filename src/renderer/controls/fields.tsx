/** The labelled rows of a form. */
import type { ComponentProps, ReactNode } from 'react';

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
