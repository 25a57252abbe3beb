/**
 * How a request about files is shown: its paths as seen from the agent's folder, and an edit among the lines around it.
 * The request itself stays as the agent gave it, since that is what a dialog is matched to.
 */
import { resolve } from 'node:path';
import { isAbridged } from '../../shared/abridged.ts';
import { headerOf, hunksOf, withPaths } from '../providers/diffs.ts';
import { isInHome, LARGEST_FILE, nameInside, realPath, textInside, withLineFeeds } from '../providers/folder.ts';
import type { Ask, FileChange } from '../providers/hook-event.ts';
import { outsideFolder, REPLACES_UNSEEN } from '../providers/warnings.ts';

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
    const before = textInside(folder, ask.path);
    const after = before === null ? null : changed(before, ask.change);
    const hunks = before === null || after === null ? [] : hunksOf(before, after);
    detail = [...headerOf(name), ...(hunks.length > 0 ? hunks : ask.detail.split('\n').slice(2))].join('\n');
    if (before !== '' && after === null && ask.change.kind === 'write') warnings.add(REPLACES_UNSEEN);
  } else if (ask.path !== undefined) {
    const name = nameOf(ask.path);
    if (detail === ask.path) detail = name;
  } else {
    detail = withPaths(detail, nameOf);
  }
  const [path, name] = [...names].find(([each]) => ask.title.endsWith(` ${each}`)) ?? [];
  return { title: path ? ask.title.slice(0, -path.length) + name : ask.title, detail, warnings: [...warnings] };
}

/** Null where it is not certain what the agent will make of the edit. */
function changed(before: string, change: FileChange): string | null {
  if (isAbridged(change.text)) return null;
  const text = withLineFeeds(change.text);
  if (change.kind !== 'replace') return change.kind === 'append' ? before + text : text;
  if (change.old === '') return before === '' ? text : null;
  const parts = before.split(withLineFeeds(change.old));
  const isCertain = parts.length === 2 || (parts.length > 2 && change.everywhere);
  return isCertain && (parts.length - 1) * text.length <= LARGEST_FILE ? parts.join(text) : null;
}
