/** Where a new agent works: in the folder itself, or in a worktree with a branch and a base. */
import type { ReactNode } from 'react';
import type { NewAgent } from '../../shared/agents.ts';
import { Choices } from '../controls/choices.tsx';
import { LineField } from '../controls/fields.tsx';

const PLACES = [
  { value: 'folder', label: 'The folder itself' },
  { value: 'worktree', label: 'A new worktree' },
];

export interface Workplace {
  place: string;
  branch: string;
  base: string;
}

export const IN_THE_FOLDER: Workplace = { place: 'folder', branch: '', base: '' };

export function worktreeFor({ place, branch, base }: Workplace): NewAgent['worktree'] {
  return place === 'worktree' && { branch: branch.trim() || undefined, base: base.trim() || undefined };
}

export function WorktreeFields({ value, onChange }: { value: Workplace; onChange(value: Workplace): void }): ReactNode {
  return (
    <>
      <Choices
        legend="Works in"
        choices={PLACES}
        chosen={value.place}
        onChoose={(place) => onChange({ ...value, place })}
      />
      {value.place === 'worktree' && (
        <div className="field-pair">
          <LineField
            label="Branch"
            placeholder="Named after the work"
            value={value.branch}
            onChange={(branch) => onChange({ ...value, branch })}
          />
          <LineField
            label="Base"
            placeholder="The branch that you are on"
            value={value.base}
            onChange={(base) => onChange({ ...value, base })}
          />
        </div>
      )}
    </>
  );
}
