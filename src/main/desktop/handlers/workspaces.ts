/** The saved layout, and the folders that workspaces are in. */
import { homedir } from 'node:os';
import { dialog } from 'electron';
import { z } from 'zod';
import { Layout } from '../../../shared/layout.ts';
import { expandFolder } from '../../agents/environment.ts';
import type { Store } from '../../store/store.ts';
import type { Branches } from '../branches.ts';
import type { HandlersOf } from '../requests.ts';

const SavedLayout = z.object({ id: z.literal('window'), layout: Layout });

export function workspaceHandlers(store: Store, branches: Branches): HandlersOf<'layout' | 'branches' | 'folders'> {
  const layouts = store.collection('layouts', SavedLayout);
  return {
    'layout.load': () => ({ layout: layouts.get('window')?.layout ?? null, home: homedir() }),
    'layout.save': (layout) => void layouts.put({ id: 'window', layout }),
    'branches.follow': ({ folders }) => branches.follow(folders),

    // A desktop launcher starts apps in the root folder, where nobody wants an agent.
    'folders.default': () => (process.cwd() === '/' ? homedir() : process.cwd()),
    'folders.choose': async ({ from }, window) => {
      const { filePaths } = await dialog.showOpenDialog(window, {
        defaultPath: expandFolder(from, {}),
        properties: ['openDirectory', 'createDirectory'],
      });
      return filePaths[0] ?? null;
    },
  };
}
