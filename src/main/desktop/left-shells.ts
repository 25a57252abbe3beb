import type { Push } from '../../shared/ipc.ts';
import type { Pane } from '../agents/pane.ts';
import type { Registry } from '../agents/registry.ts';

/**
 * Leaving a shell closes its pane, as in any terminal. A script's command keeps its output in view. Returns the way to
 * stop, which must come before quitting ends the shells.
 */
export function closeLeftShells(agents: Registry, push: Push): () => void {
  const closeIfLeft = (pane: Pane): void => {
    if (!pane.isOwnShell || pane.view().exit_code !== 0) return;
    // The other listeners must hear of the exit before they hear of the closing.
    queueMicrotask(() => {
      if (agents.find(pane.id) !== pane) return;
      push('agents.leaving', { agent: pane.id });
      void agents.close(pane.id);
    });
  };
  agents.on('changed', closeIfLeft);
  return () => agents.off('changed', closeIfLeft);
}
