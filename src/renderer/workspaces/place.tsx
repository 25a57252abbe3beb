import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { withoutHost } from '../../shared/host-names.ts';
import { HostTag } from '../hosts/marks.tsx';
import { shortFolder, usePlaces } from './places.ts';

/** A folder, its host and its branch, on one line. A long folder loses its start, which says least. */
export function Place({ folder }: { folder: string }): ReactNode {
  const branch = usePlaces(({ branches }) => branches[folder]);
  return (
    <span className="whereabouts">
      <HostTag of={folder} />
      {branch && (
        <span className="branch" title={`On the branch ${branch}`}>
          <GitBranch />
          <span>{branch}</span>
        </span>
      )}
      <span className="folder" title={folder}>
        <bdi>{withoutHost(shortFolder(folder))}</bdi>
      </span>
    </span>
  );
}
