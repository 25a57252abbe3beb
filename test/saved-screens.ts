/** Loads the captures in fixtures/screens, and reads them whole or altered. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Reading } from '../src/main/providers/reading.ts';
import { providerById } from '../src/main/providers/registry.ts';
import type { Frame } from '../src/main/terminal/frame.ts';
import { Screen } from '../src/main/terminal/screen.ts';
import type { SavedScreen } from '../src/shared/agents.ts';

export const FOLDER = join(import.meta.dirname, 'fixtures/screens');

export interface LabelledScreen extends SavedScreen {
  expect: { activity: Reading['activity']; pending_input: Reading['pendingInput']; draft: boolean };
  /** What else the scene brought about, in a capture made by `npm run screens`. */
  scripted?: { dialog: string | null; ending: string | null };
}

export const SCREEN_NAMES = readdirSync(FOLDER).flatMap((file) => /^(.+)\.json$/.exec(file)?.[1] ?? []);

export function savedScreen(name: string): LabelledScreen {
  return JSON.parse(readFileSync(join(FOLDER, `${name}.json`), 'utf8'));
}

export function withFrame<T>(saved: SavedScreen, look: (frame: Frame) => T): T {
  const screen = Screen.restore(saved);
  try {
    return look(screen.frame());
  } finally {
    screen.dispose();
  }
}

/** `alter` gives the parts of the frame to replace. */
export function readScreen(name: string, alter?: (frame: Frame) => Partial<Frame>): Reading {
  const saved = savedScreen(name);
  return withFrame(saved, (frame) => providerById(saved.provider).read({ ...frame, ...alter?.(frame) }));
}

export function reworded(from: string | RegExp, to: string): (frame: Frame) => Partial<Frame> {
  return ({ lines }) => ({ lines: lines.map((row) => row.replace(from, to)) });
}
