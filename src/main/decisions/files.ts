/**
 * How a request about files is shown: its paths as seen from the agent's folder, and an edit among the lines around it.
 * The request itself stays as the agent gave it, since that is what a dialog is matched to.
 */
import { readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { readBytes } from '../providers/agent-files.ts';
import { headerOf, hunksOf, withPaths } from '../providers/diffs.ts';
import type { Ask, FileChange } from '../providers/hook-event.ts';
import { outsideFolder, REPLACES_UNSEEN } from '../providers/warnings.ts';
import { orElse } from '../terminal/or-else.ts';

/** The file is read and compared on the thread that serves the terminals. */
const LARGEST_FILE = 1024 * 1024;
/** Bounds the links and the missing folders that are followed, since links can form a loop. */
const MOST_STEPS = 64;

export type Shown = Required<Pick<Ask, 'title' | 'detail' | 'warnings'>>;

/** Null for a request that names no file. It reads the disk, so it is asked once, when the request comes. */
export function shownFrom(folder: string, ask: Ask): Shown | null {
  if (ask.format !== 'diff' && ask.path === undefined) return null;
  const warnings = new Set<string>();
  const names = new Map<string, string>();
  const nameOf = (path: string): string => {
    const name = names.get(path) ?? nameInside(folder, path);
    if (name === null) warnings.add(outsideFolder(isInHome(path) ? path : realPath(resolve(folder, path))));
    else names.set(path, name);
    return name ?? path;
  };

  let { detail } = ask;
  if (ask.change && ask.path !== undefined) {
    const name = nameOf(ask.path);
    const before = isInHome(ask.path) ? null : textOf(resolve(folder, ask.path));
    const after = before === null ? null : changed(before, ask.change);
    const hunks = before === null || after === null ? [] : hunksOf(before, after);
    detail = [...headerOf(name), ...(hunks.length > 0 ? hunks : ask.detail.split('\n').slice(2))].join('\n');
    if (before === null && ask.change.kind === 'write') warnings.add(REPLACES_UNSEEN);
  } else if (ask.path !== undefined) {
    const name = nameOf(ask.path);
    if (detail === ask.path) detail = name;
  } else {
    detail = withPaths(detail, nameOf);
  }
  const [path, name] = [...names].find(([each]) => ask.title.endsWith(` ${each}`)) ?? [];
  return { title: path ? ask.title.slice(0, -path.length) + name : ask.title, detail, warnings: [...warnings] };
}

/** The path from the folder, or null if it leads out of the folder, as a link may. */
function nameInside(folder: string, path: string): string | null {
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
function isInHome(path: string): boolean {
  return /^~(?:\/|$)/.test(path);
}

/** Where a write to this path would land, even if the file, its folder or a link's target does not exist yet. */
function realPath(path: string, stepsLeft = MOST_STEPS): string {
  const real = orElse(() => realpathSync.native(path), null);
  if (real !== null || stepsLeft === 0) return real ?? path;
  const target = orElse(() => readlinkSync(path), null);
  if (target === null) return join(realPath(dirname(path), stepsLeft - 1), basename(path));
  const parent = orElse(() => realpathSync.native(dirname(path)), dirname(path));
  return realPath(resolve(parent, target), stepsLeft - 1);
}

/** Empty for a file that does not exist. Null for what is not a plain text file of a size that can be compared. */
function textOf(file: string): string | null {
  return orElse(() => {
    const found = statSync(file, { throwIfNoEntry: false });
    if (!found) return '';
    if (!found.isFile() || found.size > LARGEST_FILE) return null;
    const bytes = readBytes(file, 0, found.size);
    return bytes.includes(0) ? null : withLineFeeds(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  }, null);
}

/** Null where it is not certain what the agent will make of the edit. */
function changed(before: string, change: FileChange): string | null {
  const text = withLineFeeds(change.text);
  if (change.kind !== 'replace') return change.kind === 'append' ? before + text : text;
  if (change.old === '') return before === '' ? text : null;
  const parts = before.split(withLineFeeds(change.old));
  const isCertain = parts.length === 2 || (parts.length > 2 && change.everywhere);
  return isCertain && (parts.length - 1) * text.length <= LARGEST_FILE ? parts.join(text) : null;
}

function withLineFeeds(text: string): string {
  return text.replaceAll('\r\n', '\n');
}
