/** Stays in view for as long as the settings file has a mistake. */
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeProblem } from '../../shared/settings.ts';
import { useSettingsFile } from '../app/settings.ts';
import { openSettings } from './commands.ts';

export function SettingsProblems(): ReactNode {
  const { file, problems } = useSettingsFile();
  const [first] = problems;
  if (!first) return null;
  return (
    <section className="settings-problems" aria-label="Mistakes in the settings">
      <CircleAlert />
      <div role="alert">
        <p>{describeProblem(file, first)}</p>
        <p className="note">
          {problems.length > 1 && `And ${problems.length - 1} more. `}The last good settings stay in force.
        </p>
      </div>
      <button type="button" className="button" onClick={openSettings}>
        Open settings
      </button>
    </section>
  );
}
