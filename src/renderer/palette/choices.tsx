import type { ReactNode } from 'react';

interface ChoicesProps<Value extends string> {
  legend: string;
  choices: { value: Value; label: ReactNode; disabled?: boolean }[];
  chosen: Value | undefined;
  onChoose(value: Value): void;
}

/** A row of radio buttons, drawn as chips. */
export function Choices<Value extends string>({ legend, choices, chosen, onChoose }: ChoicesProps<Value>): ReactNode {
  return (
    <div className="field" role="radiogroup" aria-label={legend}>
      <span>{legend}</span>
      <div className="choices">
        {choices.map(({ value, label, disabled }) => (
          <label key={value}>
            <input
              type="radio"
              name={legend}
              checked={value === chosen}
              disabled={disabled}
              onChange={() => onChoose(value)}
            />
            {label}
          </label>
        ))}
      </div>
    </div>
  );
}
