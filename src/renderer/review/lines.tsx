/** A file's hunks as the diff library draws them, with syntax colours and with nothing hidden. */
import type { ReactNode } from 'react';
import {
  type ChangeData,
  type HunkData,
  type HunkTokens,
  markEdits,
  parseDiff,
  type TokenNode,
  tokenize,
} from 'react-diff-view';
import type { Comment } from '../../shared/review.ts';
import { Literal } from '../controls/literal.tsx';
import { syntaxTreeOf } from '../decisions/highlight.ts';

/** The library reads a whole patch, and only the hunks are used. */
const HEADING = 'diff --git a/file b/file\nindex 1..2 100644\n--- a/file\n+++ b/file\n';
/** Marking the words that changed takes time that grows faster than the text. */
const LONGEST_MARKED = 40_000;

/** `isSplit` puts each removed line beside the one that took its place. */
export function readHunks(text: string, path: string, isSplit: boolean): { hunks: HunkData[]; tokens: HunkTokens } {
  // A carriage return is worth marking only where the lines differ in having one.
  const isAllCrLf = text.split('\n').every((line) => line.endsWith('\r') || !/^[-+ ]/.test(line));
  const lines = isAllCrLf ? text.replace(/\r(?=\n|$)/g, '') : text;
  const hunks = parseDiff(HEADING + lines, isSplit ? { nearbySequences: 'zip' } : {})[0]?.hunks ?? [];
  const tokens = tokenize(hunks, {
    highlight: true,
    language: path.split(/[./]/).at(-1)?.toLowerCase() ?? '',
    refractor: { highlight: syntaxTreeOf },
    enhancers: text.length > LONGEST_MARKED ? [] : [markEdits(hunks, { type: 'line' })],
  });
  return { hunks, tokens };
}

export function drawToken(
  { type, value, properties, children }: TokenNode,
  _default: unknown,
  index: number,
): ReactNode {
  if (type === 'text') return <Literal key={index} text={value} />;
  return (
    <span key={index} className={type === 'edit' ? 'diff-code-edit' : [properties?.className].flat().join(' ')}>
      {value ? <Literal text={value} /> : children?.map((child, place) => drawToken(child, null, place))}
    </span>
  );
}

/** A line that is still there goes by its new number. */
export function placeOf(change: ChangeData): Pick<Comment, 'side' | 'line' | 'code'> {
  const line = change.type === 'normal' ? change.newLineNumber : change.lineNumber;
  return { side: change.type === 'delete' ? 'old' : 'new', line, code: change.content };
}
