import { type ReactNode, useEffect } from 'react';
import { announceMail } from '../agenda/arrivals.ts';
import { reveal } from '../layout/dock.ts';
import { Splits } from '../layout/splits.tsx';
import { closePalette } from '../palette/pages.ts';
import { Palette } from '../palette/palette.tsx';
import { SettingsProblems } from '../settings/problems.tsx';
import { Sidebar } from '../workspaces/sidebar.tsx';
import { useAgents } from './agents.ts';
import { listen } from './bridge.ts';
import { bindShortcuts } from './keyboard.ts';
import { OpenQuestion } from './question.tsx';
import { Toast } from './toast.tsx';
import { Toolbar } from './toolbar.tsx';
import { Welcome } from './welcome.tsx';

export function App(): ReactNode {
  const empty = useAgents(({ agents }) => agents.length === 0);
  useEffect(bindShortcuts, []);
  useEffect(announceMail, []);
  useEffect(
    () =>
      listen('agents.reveal', ({ agent }) => {
        closePalette();
        reveal(agent);
      }),
    [],
  );

  return (
    <>
      <Sidebar />
      <Toolbar />
      <main>
        <Splits />
        {empty && <Welcome />}
      </main>
      <SettingsProblems />
      <Palette />
      <OpenQuestion />
      <Toast />
    </>
  );
}
