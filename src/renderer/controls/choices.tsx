/** Radio buttons and checkboxes, drawn as a row of chips. */
import type { ReactNode } from 'react';

interface ChoicesProps<Value, Chosen> {
  legend: string;
  choices: { value: Value; label: ReactNode }[];
  chosen: Chosen | undefined;
  onChoose(chosen: Chosen): void;
}

export function Choices<Value extends string>({ chosen, ...props }: ChoicesProps<Value, Value>): ReactNode {
  return <Chips type="radio" {...props} chosen={chosen ? [chosen] : []} />;
}

/** What is chosen stays in the order of the choices. */
export function SeveralChoices({ chosen = [], onChoose, ...props }: ChoicesProps<string, string[]>): ReactNode {
  const values = props.choices.map(({ value }) => value);
  const toggle = (toggled: string): void =>
    onChoose(values.filter((each) => chosen.includes(each) !== (each === toggled)));
  return <Chips type="checkbox" {...props} chosen={chosen} onChoose={toggle} />;
}

interface ChipsProps<Value> extends Omit<ChoicesProps<Value, Value>, 'chosen'> {
  type: 'radio' | 'checkbox';
  chosen: Value[];
}

function Chips<Value extends string>({ type, legend, choices, chosen, onChoose }: ChipsProps<Value>): ReactNode {
  return (
    // biome-ignore lint/a11y/useAriaPropsSupportedByRole: both roles take a label
    <div className="field" role={type === 'radio' ? 'radiogroup' : 'group'} aria-label={legend}>
      <span>{legend}</span>
      <div className="choices">
        {choices.map(({ value, label }) => (
          <label key={value}>
            <input type={type} name={legend} checked={chosen.includes(value)} onChange={() => onChoose(value)} />
            {label}
          </label>
        ))}
      </div>
    </div>
  );
}
