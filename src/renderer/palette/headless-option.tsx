import type { ReactNode } from 'react';
import type { ProfileView } from '../../shared/agents.ts';

export interface HeadlessChoice {
  headless: boolean;
  /** The profile whose unasked tools the user has accepted. That never carries over to another. */
  accepted?: string;
}

interface HeadlessOptionProps {
  profile: ProfileView;
  choice: HeadlessChoice;
  onChange(choice: HeadlessChoice): void;
}

export function HeadlessOption({ profile, choice, onChange }: HeadlessOptionProps): ReactNode {
  return (
    <div className="field">
      <span>Terminal</span>
      <div className="ticks">
        <label>
          <input
            type="checkbox"
            checked={choice.headless}
            onChange={({ target }) => onChange({ headless: target.checked })}
          />
          Headless: no terminal, only prompts and their replies
        </label>
        {choice.headless && profile.headless === 'runs_tools_unasked' && (
          <label>
            <input
              type="checkbox"
              required
              checked={choice.accepted === profile.id}
              onChange={({ target }) => onChange({ headless: true, accepted: target.checked ? profile.id : undefined })}
            />
            I accept that {profile.label} then runs every tool without asking
          </label>
        )}
      </div>
    </div>
  );
}
