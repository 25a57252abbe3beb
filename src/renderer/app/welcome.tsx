/** The window with no panes: which agents are on this machine, and one that needs nothing installed. */
import { ArrowRight, CircleCheck } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import icon from '../../../resources/icon.svg';
import type { ProfileView } from '../../shared/agents.ts';
import { HERE } from '../../shared/host-names.ts';
import { chooseHost } from '../hosts/commands.ts';
import { openPalette } from '../palette/pages.ts';
import { startAgent } from '../workspaces/actions.ts';
import { useAgents } from './agents.ts';
import { findProfiles, useProfiles } from './profiles.ts';
import { complain } from './toast.tsx';

const PRACTICE = 'practice';

export function Welcome(): ReactNode {
  const [profiles, folder] = [useProfiles(HERE), useAgents((all) => all.folder)];
  const listed = profiles.filter(({ id }) => id !== PRACTICE);
  const missing = listed.filter(({ path }) => !path).map(({ label }) => label);
  // The user may have been away to install one.
  useEffect(() => {
    const look = (): void => findProfiles(HERE);
    window.addEventListener('focus', look);
    return () => window.removeEventListener('focus', look);
  }, []);
  return (
    <section className="welcome" aria-label="Welcome">
      <div>
        <img src={icon} alt="" />
        <h1>Run your agents side by side</h1>
        <p>Prompt them by hand or from a script. Automation never answers for you.</p>
        <ul aria-label="Agents on this machine">
          {listed
            .filter(({ path }) => path)
            .map((profile) => (
              <Found key={profile.id} profile={profile} />
            ))}
        </ul>
        {missing.length > 0 && <p className="absent">Not found on your PATH: {missing.join(', ')}</p>}
        <div className="practice">
          <p>
            <strong>No agent or API key at hand?</strong>
            The practice agent follows a script. Send it <code>test</code> for a permission request, or{' '}
            <code>race</code> for one that lands between paste and Enter.
          </p>
          <button
            type="button"
            className="button primary"
            onClick={() => startAgent({ profile: PRACTICE, cwd: folder }).catch(complain)}
          >
            Try the practice agent
          </button>
        </div>
        <p className="elsewhere">
          Are your agents on another machine?{' '}
          <button type="button" className="link" onClick={chooseHost}>
            Connect to a host
          </button>
        </p>
      </div>
    </section>
  );
}

function Found({ profile: { id, label, path } }: { profile: ProfileView }): ReactNode {
  return (
    <li>
      <button type="button" onClick={() => openPalette({ name: 'start', profile: id })}>
        <CircleCheck className="found" />
        <span className="label">{label}</span>
        <span className="path">{path}</span>
        <span className="go">
          Start <ArrowRight />
        </span>
      </button>
    </li>
  );
}
