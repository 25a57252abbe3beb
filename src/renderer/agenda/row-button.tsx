import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface RowButtonProps {
  label: string;
  Icon: LucideIcon;
  disabled?: boolean;
  run(): void;
}

/** One that does not apply stays focusable, so that an entry moved to the top keeps the keyboard. */
export function RowButton({ label, Icon, disabled, run }: RowButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      title={label}
      aria-disabled={disabled}
      onClick={disabled ? undefined : run}
    >
      <Icon />
    </button>
  );
}
