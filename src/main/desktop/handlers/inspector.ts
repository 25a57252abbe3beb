/** A pane's timeline, and a copy of its screen. */
import { writeFile } from 'node:fs/promises';
import { type BrowserWindow, dialog } from 'electron';
import { Refusal } from '../../../shared/refusal.ts';
import type { Pane } from '../../agents/pane.ts';
import type { Registry } from '../../agents/registry.ts';
import type { HandlersOf } from '../requests.ts';
import type { Timelines } from '../timelines.ts';

export function inspectorHandlers(agents: Registry, timelines: Timelines): HandlersOf<'timeline' | 'screen'> {
  return {
    'timeline.follow': ({ viewer, agent }) => timelines.follow(viewer, agents.get(agent).id),
    'timeline.leave': ({ viewer }) => timelines.leave(viewer),
    'screen.save': ({ agent }, window) => saveScreen(agents.get(agent), window),
  };
}

/** Writes a file that `interlock explain` reads. Gives its path, or null when the user cancels. */
async function saveScreen(pane: Pane, window: BrowserWindow): Promise<string | null> {
  // Taken first, since the screen moves on while the user picks a place.
  const screen = pane.screen();
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    title: 'Save this screen',
    defaultPath: `${screen.provider}-screen.json`,
    filters: [{ name: 'Saved screen', extensions: ['json'] }],
  });
  if (canceled) return null;
  await writeFile(filePath, `${JSON.stringify(screen, null, 2)}\n`, { mode: 0o600 }).catch((error: Error) => {
    throw new Refusal('unavailable', `The screen was not saved: ${error.message}`);
  });
  return filePath;
}
