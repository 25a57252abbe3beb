/** Reads a screen with the user's patterns. Each is tried on one row at a time, and in doubt the agent is not ready. */
import type { RE2JS } from 're2js';
import type { PatternMatch } from '../../../shared/declared.ts';
import type { Frame } from '../../terminal/frame.ts';
import { terminalOnly } from '../dialog.ts';
import { COLLAPSED_PASTE, type Dialog, type Reading, UNRECOGNISED } from '../reading.ts';
import { dedented, type Rows } from '../rows.ts';
import type { ScreenPatterns } from './declaration.ts';

/** A box of this many rows may have scrolled, with the start of its text out of view. */
const MAY_SCROLL_ROWS = 3;
/** How much of a dialog its card shows, up to the row that matched. The rows below it change with the highlight. */
const DIALOG_ROWS = 12;
const TOP_BORDER = /^\s*[╭┌┏╔]?[─━═]{3}/;
const SIDE_BORDERS = /^\s*[│┃║]|\s*[│┃║]?$/g;

interface Box {
  readonly top: number;
  readonly texts: readonly string[];
}

export function read(id: string, patterns: ScreenPatterns, frame: Frame): Reading {
  const { lines } = frame;
  const asks = lastRow(lines, patterns.dialog);
  if (asks >= 0) {
    const dialog = dialogIn(lines.slice(0, asks + 1).filter((row) => row === lines[asks] || !ticks(patterns, row)));
    return { ...UNRECOGNISED, rule: `${id}.dialog`, activity: 'blocked', dialog };
  }
  const box = findBox(patterns, frame);
  const works = lastRow(lines, patterns.working) >= 0;
  if (!box && !works) return UNRECOGNISED;
  const activity = works ? 'working' : 'idle';
  const conversation = lines.slice(0, box?.top).filter((row) => !ticks(patterns, row));
  return {
    ...UNRECOGNISED,
    rule: `${id}.${activity}`,
    activity,
    pendingInput: works ? 'unknown' : 'no',
    composer: box && { text: draftIn(patterns, box), clipped: box.texts.length >= MAY_SCROLL_ROWS, route: 'agent' },
    transcript: conversation.join('\n').trim(),
    workMayStandStill: true,
  };
}

/** The last row that each pattern of the file matches, for whoever is writing it. */
export function matchesIn(patterns: ScreenPatterns, { lines }: Frame): PatternMatch[] {
  const texts = lines.flatMap((row) => typedIn(patterns.input, row) ?? []);
  return Object.entries(patterns).flatMap(([pattern, written = []]) => {
    const [all, rows] = [[written].flat(), pattern === 'placeholder' ? texts : lines];
    return all.length === 0 ? [] : { pattern, row: rows[lastRow(rows, all)] ?? null };
  });
}

/** The lowest box is the live one, unless the cursor shows that keys go elsewhere. */
function findBox({ input, input_more: more }: ScreenPatterns, { lines, cursor }: Frame): Box | null {
  const top = lastRow(lines, [input]);
  if (top < 0) return null;
  const texts = [typedIn(input, lines[top]) ?? ''];
  for (const row of lines.slice(top + 1)) {
    const text = more && typedIn(more, row);
    if (text === undefined) break;
    texts.push(text);
  }
  const isElsewhere = cursor.visible && (cursor.y < top || cursor.y >= top + texts.length);
  return isElsewhere ? null : { top, texts };
}

function draftIn({ placeholder, paste_marker: marker }: ScreenPatterns, { texts }: Box): string {
  const text = texts.join('\n').trim();
  if (placeholder.some((pattern) => pattern.test(text))) return '';
  return marker ? marker.matcher(text).replaceAll(COLLAPSED_PASTE) : text;
}

function dialogIn(rows: Rows): Dialog {
  const near = rows.slice(-DIALOG_ROWS);
  const inside = near.slice(near.slice(0, -1).findLastIndex((row) => TOP_BORDER.test(row)) + 1);
  return terminalOnly('other', 'Question', dedented(inside.map((row) => row.replace(SIDE_BORDERS, ''))));
}

function typedIn(pattern: RE2JS, row = ''): string | undefined {
  const matcher = pattern.matcher(row);
  return matcher.find() ? (matcher.group(1) ?? '').trimEnd() : undefined;
}

/** The row changes by itself, so it is no part of the conversation. */
function ticks({ working, ignore }: ScreenPatterns, row: string): boolean {
  return [...working, ...ignore].some((pattern) => pattern.test(row));
}

function lastRow(rows: Rows, patterns: readonly RE2JS[]): number {
  return rows.findLastIndex((row) => patterns.some((pattern) => pattern.test(row)));
}
