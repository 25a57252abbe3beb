import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { shortFolder, usePlaces } from './places.ts';

/** A folder and its branch, on one line. A long folder loses its start, which says least. */
export function Place({ folder }: { folder: string }): ReactNode {
  const branch = usePlaces(({ branches }) => branches[folder]);
  return (
    <span className="whereabouts">
      {branch && (
        <span className="branch" title={`On the branch ${branch}`}>
          <GitBranch />
          <span>{branch}</span>
        </span>
      )}
      <span className="folder" title={folder}>
        <bdi>{shortFolder(folder)}</bdi>
      </span>
    </span>
  );
}
