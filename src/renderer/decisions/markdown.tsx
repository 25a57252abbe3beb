/** A plan or a reply. This module and its parser are loaded when the first one is shown. */
import { createElement, Fragment, type ReactNode, useMemo } from 'react';
import { splitLines } from '../../shared/hidden-characters.ts';
import { Literal, LiteralLines } from '../controls/literal.tsx';
import { CodeLine, useHighlight } from './code.tsx';
import { type MarkdownNode, readMarkdown } from './markdown-tree.ts';

export default function Markdown({ text }: { text: string }): ReactNode {
  return useMemo(() => readMarkdown(text).map(draw), [text]);
}

function draw(node: MarkdownNode, key: number): ReactNode {
  if (typeof node === 'string') {
    return node.split('\n').map((line, index) => (
      <Fragment key={index}>
        {index > 0 && ' '}
        <Literal text={line} />
      </Fragment>
    ));
  }
  if (node.tag === 'listing') return <Listing key={key} {...node} />;
  const { tag, children, ...attributes } = node;
  return createElement(tag, { key, ...attributes }, ...children.map(draw));
}

function Listing({ text, language }: { text: string; language: string }): ReactNode {
  const tokens = useHighlight()?.(text, language);
  const lines = text.split('\n');
  const hasBlanksToCount = splitLines(text).length < lines.length;
  return (
    <pre>
      {language && (
        <small>
          <Literal text={language} />
        </small>
      )}
      {hasBlanksToCount ? (
        <LiteralLines text={text} />
      ) : (
        lines.map((line, index) => (
          <div key={index}>
            <CodeLine text={line} tokens={tokens?.[index]} />
          </div>
        ))
      )}
    </pre>
  );
}
