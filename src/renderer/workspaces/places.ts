/** What the main process knows of the workspaces' folders. */
import { create } from 'zustand';

interface Places {
  home: string;
  /** By folder. Null outside a repository. */
  branches: Record<string, string | null>;
}

export const usePlaces = create<Places>(() => ({ home: '', branches: {} }));

/** A folder as a person would write it. */
export function shortFolder(folder: string): string {
  const { home } = usePlaces.getState();
  return home && `${folder}/`.startsWith(`${home}/`) ? `~${folder.slice(home.length)}` : folder;
}
