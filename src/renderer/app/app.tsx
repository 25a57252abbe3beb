import { type ReactNode, useEffect } from 'react';
import { announceMail } from '../agenda/arrivals.ts';
import { Splits } from '../layout/splits.tsx';
import { useFillsWindow } from '../palette/pages.ts';
import { Palette } from '../palette/palette.tsx';
import { SettingsProblems } from '../settings/problems.tsx';
import { Sidebar } from '../workspaces/sidebar.tsx';
import { useWorkspaces } from '../workspaces/store.ts';
import { bindShortcuts } from './keyboard.ts';
import { OpenQuestion } from './question.tsx';
import { Toast } from './toast.tsx';
import { Toolbar } from './toolbar.tsx';
import { Welcome } from './welcome.tsx';

export function App(): ReactNode {
  const empty = useWorkspaces(({ workspaces }) => workspaces.length === 0);
  const isHidden = useFillsWindow();
  useEffect(bindShortcuts, []);
  useEffect(announceMail, []);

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
      {!isHidden && <Toast />}
    </>
  );
}
