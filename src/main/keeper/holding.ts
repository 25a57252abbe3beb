/** What a keeper holds under one key. There is a holding for each pane, and one for the core itself. */
import { endProcessTree } from '../terminal/end-processes.ts';
import { sizeOf } from '../terminal/files.ts';
import { foregroundGroup } from '../terminal/kernel.ts';
import type { Files } from './link.ts';

export const CORE_KEY = 'core';

export interface Holding {
  readonly files: Files;
  /** The first process of the pane's session, while that runs. Its `pty` or its `status` file shows when it has exited. */
  readonly leader: number | null;
}

export function hasExited({ files: { pty, status } }: Holding): boolean {
  return pty === undefined ? status === undefined || sizeOf(status) > 0 : foregroundGroup(pty) === null;
}

/** Ends the processes of a pane that no core is going to run. */
export async function endProcessesOf(holding: Holding): Promise<void> {
  if (holding.leader !== null) await endProcessTree(holding.leader, { exited: hasExited(holding), isShell: false });
}
