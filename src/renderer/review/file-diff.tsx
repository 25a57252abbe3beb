/** One file's heading and lines, with the comments under them. */
import { ChevronDown, ChevronRight, UnfoldVertical } from 'lucide-react';
import { Fragment, memo, type ReactNode, use, useEffect, useMemo, useState } from 'react';
import { type ChangeData, Decoration, Diff, type GutterOptions, getChangeKey, Hunk } from 'react-diff-view';
import type { ChangedFile } from '../../shared/review.ts';
import { messageOf, request } from '../app/bridge.ts';
import { Literal } from '../controls/literal.tsx';
import { CommentBox, WaitingComment } from './comment.tsx';
import { type Commenting, CommentsContext, type Draft } from './commenting.ts';
import { Counts } from './counts.tsx';
import { StatusLetter } from './file-list.tsx';
import { drawToken, placeOf, readHunks } from './lines.tsx';

export type Layout = 'unified' | 'split';

/** A longer change, such as a lock file's, is drawn only when it is asked for. */
const MOST_LINES_UNASKED = 1000;
/** Each press of the button shows this many times as many unchanged lines. */
const CONTEXT = { first: 3, factor: 8, most: 12_288 };
const HEIGHTS = { heading: 46, line: 19 };

export function estimatedHeight(file: ChangedFile): number {
  const lines = isLong(file) ? 2 : file.added + file.removed + (file.status === 'modified' ? 2 * CONTEXT.first : 0);
  return HEIGHTS.heading + lines * HEIGHTS.line;
}

interface Shown {
  isOpen: boolean;
  context: number;
  version: string;
  found: { hunks: string } | { failure: string } | undefined;
}

/** How each file was left, by its path. A file that scrolls back into view then has the same lines and the same height. */
export type FileMemory = Map<string, Shown>;

interface FileDiffProps {
  file: ChangedFile;
  index: number;
  reading: string;
  layout: Layout;
  memory: FileMemory;
}

export const FileDiff = memo(function FileDiff({ file, index, reading, layout, memory }: FileDiffProps): ReactNode {
  const { path, version } = file;
  const left = memory.get(path);
  const [isOpen, setOpen] = useState(left?.isOpen ?? !isLong(file));
  const [context, setContext] = useState(left?.context ?? CONTEXT.first);
  const [found, setFound] = useState(left?.version === version ? left.found : undefined);
  useEffect(
    () => void memory.set(path, { isOpen, context, version, found }),
    [memory, path, isOpen, context, version, found],
  );
  const hasLines = file.added + file.removed > 0;
  useEffect(() => {
    if (!isOpen || !hasLines) return undefined;
    let isWanted = true;
    request('reviews.hunks', { reading, file: index, context })
      .catch((error) => ({ failure: messageOf(error) }))
      .then((result) => isWanted && setFound(result));
    return () => {
      isWanted = false;
    };
  }, [reading, index, context, isOpen, hasLines]);

  const name = file.old_path ? `${file.old_path} → ${file.path}` : file.path;
  const canWiden = isOpen && hasLines && file.status !== 'added' && file.status !== 'deleted' && context < CONTEXT.most;
  return (
    <article className="file-diff" aria-label={file.path}>
      <header>
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? <ChevronDown /> : <ChevronRight />}
          <StatusLetter file={file} />
          <span className="path">
            <Literal text={name} />
          </span>
        </button>
        {file.modes && <span className="modes">{file.modes}</span>}
        <Counts {...file} />
        {canWiden && (
          <button
            type="button"
            className="icon-button"
            aria-label="Show more lines around the changes"
            title="Show more lines around the changes"
            onClick={() => setContext(context * CONTEXT.factor)}
          >
            <UnfoldVertical />
          </button>
        )}
      </header>
      {!isOpen && isLong(file) && (
        <p className="note">
          This change is long.{' '}
          <button type="button" className="link" onClick={() => setOpen(true)}>
            Show it
          </button>
        </p>
      )}
      {isOpen && !hasLines && (
        <p className="note">{file.is_binary ? 'It is binary, or too large to show.' : 'No line changed.'}</p>
      )}
      {isOpen && hasLines && !found && <div style={{ height: estimatedHeight(file) - HEIGHTS.heading }} />}
      {isOpen &&
        found &&
        ('hunks' in found ? (
          <Lines file={file} text={found.hunks} layout={layout} />
        ) : (
          <p className="note">{found.failure}</p>
        ))}
    </article>
  );
});

function isLong({ added, removed }: ChangedFile): boolean {
  return added + removed > MOST_LINES_UNASKED;
}

function Lines({ file, text, layout }: { file: ChangedFile; text: string; layout: Layout }): ReactNode {
  const { path, status } = file;
  const commenting = use(CommentsContext);
  const { hunks, tokens } = useMemo(() => readHunks(text, path, layout === 'split'), [text, path, layout]);
  const changes = useMemo(() => hunks.flatMap((hunk) => hunk.changes), [hunks]);
  const canComment = commenting !== null;

  const drawGutter = useMemo(
    () =>
      ({ change, side, renderDefault }: GutterOptions): ReactNode => {
        const place = placeOf(change);
        if (!canComment || side !== place.side) return renderDefault();
        // One stop for Tab in each file. The arrows go on from there.
        return <LineButton draft={{ ...place, path, text: '' }} isTabStop={change === changes[0]} />;
      },
    [canComment, path, changes],
  );
  return (
    <Diff
      diffType={status === 'added' ? 'add' : status === 'deleted' ? 'delete' : 'modify'}
      viewType={layout}
      hunks={hunks}
      tokens={tokens}
      renderToken={drawToken}
      renderGutter={drawGutter}
      widgets={commenting ? commentsUnder(changes, path, commenting) : undefined}
      optimizeSelection
    >
      {(all) =>
        all.map((hunk) => (
          <Fragment key={hunk.content}>
            {hunk.newStart > 1 && (
              <Decoration>
                <Literal text={`⋯ ${hunk.content.replace(/^@@.*?@@ ?/, '')}`} />
              </Decoration>
            )}
            <Hunk hunk={hunk} />
          </Fragment>
        ))
      }
    </Diff>
  );
}

function LineButton({ draft, isTabStop }: { draft: Draft; isTabStop: boolean }): ReactNode {
  const commenting = use(CommentsContext);
  return (
    <button
      type="button"
      tabIndex={isTabStop ? 0 : -1}
      aria-label={`Comment on ${draft.side === 'old' ? 'removed ' : ''}line ${draft.line}`}
      onClick={() => commenting?.begin(draft)}
    >
      {draft.line}
    </button>
  );
}

/** By each line's key. A comment stays under its line only while that line says what it said. */
function commentsUnder(changes: ChangeData[], path: string, commenting: Commenting): Record<string, ReactNode> {
  const { comments, draft } = commenting;
  const here = comments.filter((comment) => comment.path === path && comment.id !== draft?.id);
  const written = draft?.path === path ? draft : undefined;
  const widgets: Record<string, ReactNode> = {};
  for (const change of here.length > 0 || written ? changes : []) {
    const place = placeOf(change);
    const isOn = ({ side, line }: Pick<Draft, 'side' | 'line'>): boolean => side === place.side && line === place.line;
    const waiting = here.filter((comment) => isOn(comment) && place.code.startsWith(comment.code));
    if (waiting.length === 0 && !(written && isOn(written))) continue;
    widgets[getChangeKey(change)] = (
      <>
        {waiting.map((comment) => (
          <WaitingComment key={comment.id} comment={comment} commenting={commenting} />
        ))}
        {written && isOn(written) && <CommentBox draft={written} commenting={commenting} />}
      </>
    );
  }
  return widgets;
}
