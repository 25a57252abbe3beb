/** Where a path that an agent names really leads, and what a card may show of the file there. */
import { readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { orElse } from '../terminal/or-else.ts';
import { readBytes } from './agent-files.ts';

/** The file is read and compared on the thread that serves the terminals. */
export const LARGEST_FILE = 1024 * 1024;
/** Bounds the links and the missing folders that are followed, since links can form a loop. */
const MOST_STEPS = 64;

/** The path from the folder, or null if it leads out of the folder, as a link may. */
export function nameInside(folder: string, path: string): string | null {
  if (isInHome(path)) return null;
  const from = (start: string, end: string): string | null => {
    const way = relative(start, end);
    return way === '..' || way.startsWith('../') || isAbsolute(way) ? null : way || '.';
  };
  const whole = resolve(folder, path);
  const real = from(realPath(folder), realPath(whole));
  return real && (from(folder, whole) ?? real);
}

/** An agent may expand `~`, to a home that is not known here. */
export function isInHome(path: string): boolean {
  return /^~(?:\/|$)/.test(path);
}

/** Where a write to this path would land, even if the file, its folder or a link's target does not exist yet. */
export function realPath(path: string, stepsLeft = MOST_STEPS): string {
  const real = orElse(() => realpathSync.native(path), null);
  if (real !== null || stepsLeft === 0) return real ?? path;
  const target = orElse(() => readlinkSync(path), null);
  if (target === null) return join(realPath(dirname(path), stepsLeft - 1), basename(path));
  const parent = orElse(() => realpathSync.native(dirname(path)), dirname(path));
  return realPath(resolve(parent, target), stepsLeft - 1);
}

/**
 * Empty for a file that does not exist. Null for what is not plain text of a size that can be compared, and for a file
 * outside the folder: any pane can post a hook and list decisions, and must not read what its sandbox hides that way.
 */
export function textInside(folder: string, path: string): string | null {
  if (isInHome(path)) return null;
  return orElse(() => {
    const file = resolve(folder, path);
    const found = statSync(file, { throwIfNoEntry: false });
    if (!found) return '';
    if (nameInside(folder, path) === null || !found.isFile() || found.size > LARGEST_FILE) return null;
    const bytes = readBytes(file, 0, found.size);
    return bytes.includes(0) ? null : withLineFeeds(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  }, null);
}

export function withLineFeeds(text: string): string {
  return text.replaceAll('\r\n', '\n');
}
