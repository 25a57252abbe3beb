/** An edit, with line numbers and syntax colours. */
import { type CSSProperties, type ReactNode, useMemo } from 'react';
import { Literal } from '../controls/literal.tsx';
import { CodeLine, type Highlight, useHighlight } from './code.tsx';
import { type DiffRow, type FileDiff, readDiff } from './diff-rows.ts';
import type { Token } from './highlight.ts';

/** The path of a lone file is left out where the request's `title` ends with it. */
export function Diff({ diff, title }: { diff: string; title: string }): ReactNode {
  const highlight = useHighlight();
  return useMemo(() => {
    const files = readDiff(diff);
    return files.map((file, index) => {
      const path = file.paths.join(' → ');
      const tokens = highlight && tokensOf(file, highlight);
      const widest = file.rows.reduce((most, row) => Math.max(most, row.kind === 'code' ? (row.number ?? 0) : 0), 0);
      const gutter = { '--gutter': widest > 0 ? `${String(widest).length + 1}ch` : '0ch' } as CSSProperties;
      return (
        <div key={index} className="diff" style={gutter}>
          {path && (files.length > 1 || !title.endsWith(` ${path}`)) && (
            <div className="diff-file">
              <Literal text={path} />
            </div>
          )}
          {file.rows.map((row, place) => (
            <Row key={place} row={row} tokens={tokens?.get(row)} />
          ))}
        </div>
      );
    });
  }, [diff, title, highlight]);
}

export function DiffSize({ diff }: { diff: string }): ReactNode {
  const rows = useMemo(() => readDiff(diff).flatMap((file) => file.rows), [diff]);
  const count = (sign: string): number =>
    rows.reduce((sum, row) => sum + (row.kind === 'code' && row.sign === sign ? (row.blanks ?? 1) : 0), 0);
  return (
    <span className="size">
      <ins>+{count('+')}</ins> <del>−{count('-')}</del>
    </span>
  );
}

function Row({ row, tokens }: { row: DiffRow; tokens: Token[] | undefined }): ReactNode {
  if (row.kind !== 'code') {
    return (
      <div className={`diff-${row.kind}`}>
        <Literal text={row.text} />
      </div>
    );
  }
  return (
    <div className="diff-line" data-change={row.sign} data-number={row.number}>
      <span className="sign">{row.sign}</span>
      <span>{row.blanks ? <mark>{row.blanks} blank lines</mark> : <CodeLine text={row.text} tokens={tokens} />}</span>
    </div>
  );
}

/** The old and the new text are highlighted apart, since a string or a comment can span lines in either. */
function tokensOf({ paths, rows }: FileDiff, highlight: Highlight): Map<DiffRow, Token[] | undefined> {
  const path = paths.findLast((each) => each !== '/dev/null') ?? '';
  const language = path.split(/[./]/).at(-1) ?? '';
  const tokens = new Map<DiffRow, Token[] | undefined>();
  for (const otherSide of ['+', '-']) {
    const side = rows.filter((row) => row.kind === 'code' && row.sign !== otherSide);
    const lines = highlight(side.map(({ text }) => text).join('\n'), language);
    for (const [index, row] of side.entries()) tokens.set(row, lines[index]);
  }
  return tokens;
}
