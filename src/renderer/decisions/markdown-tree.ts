/**
 * Reads an agent's Markdown into a tree of plain elements that load nothing and hide nothing. HTML and images stay as
 * they were written, a link shows its target, and a block that would lose any word is shown as its source.
 */
import { Marked, type MarkedToken, type Token } from 'marked';

type Tag = 'p' | 'h3' | 'h4' | 'ul' | 'ol' | 'li' | 'blockquote' | 'strong' | 'em' | 'del' | 'code' | 'br' | 'hr';
type TableTag = 'table' | 'tbody' | 'tr' | 'th' | 'td';

export type MarkdownNode =
  | string
  | { tag: Tag | TableTag | 'span'; children: MarkdownNode[]; className?: string; value?: number }
  | { tag: 'listing'; text: string; language: string };

/** Parsing can take quadratic time, and holds up the terminals. */
const LONGEST_MARKDOWN = 40_000;
/** Each level is indented, and enough of them would push text out of sight. */
const DEEPEST = 12;

// A link's definition draws nothing, so it is not read as one.
const marked = new Marked({ tokenizer: { def: () => undefined } });

export function readMarkdown(source: string): MarkdownNode[] {
  if (source.length > LONGEST_MARKDOWN) return [listing(source)];
  try {
    return marked.lexer(source).flatMap((block) => {
      const nodes = nodesOf([block], 0);
      const written = block.raw.replace(/^[ \t>]*\d+[.)]|\[x\]/gim, '');
      return lettersIn(textOf(nodes)) < lettersIn(written) ? listing(block.raw) : nodes;
    });
  } catch {
    // Thousands of nested quotes overflow the parser's stack.
    return [listing(source)];
  }
}

function nodesOf(tokens: Token[], depth: number): MarkdownNode[] {
  return tokens.flatMap((token) => (depth > DEEPEST ? token.raw : nodeOf(token as MarkedToken, depth)));
}

function nodeOf(token: MarkedToken, depth: number): MarkdownNode | MarkdownNode[] {
  const inner = (tokens: Token[]): MarkdownNode[] => nodesOf(tokens, depth + 1);
  switch (token.type) {
    case 'space':
      return [];
    case 'paragraph':
      return { tag: 'p', children: inner(token.tokens) };
    case 'heading':
      return { tag: token.depth === 1 ? 'h3' : 'h4', children: inner(token.tokens) };
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return { tag: token.type, children: inner(token.tokens) };
    case 'br':
    case 'hr':
      return { tag: token.type, children: [] };
    case 'text':
      return token.tokens ? inner(token.tokens) : token.raw;
    case 'escape':
      return token.text;
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'codespan':
      return { tag: 'code', children: [token.text] };
    case 'code':
      return listing(token.text, token.lang);
    case 'html':
      return token.block ? listing(token.raw) : token.raw;
    case 'link': {
      const target = [token.href, token.title].filter(Boolean).join(' ');
      if (!token.raw.startsWith('[')) return token.raw;
      return [...inner(token.tokens), ' ', { tag: 'span', className: 'target', children: [`(${target})`] }];
    }
    case 'list':
      return {
        tag: token.ordered ? 'ol' : 'ul',
        children: token.items.map(({ tokens, raw }) => ({
          tag: 'li',
          children: inner(tokens),
          ...(token.ordered && { value: Number.parseInt(raw, 10) }),
        })),
      };
    case 'table': {
      const rows = [token.header, ...token.rows].map(
        (cells): MarkdownNode => ({
          tag: 'tr',
          children: cells.map(({ header, tokens }) => ({ tag: header ? 'th' : 'td', children: inner(tokens) })),
        }),
      );
      return { tag: 'table', children: [{ tag: 'tbody', children: rows }] };
    }
    default:
      return token.raw;
  }
}

function listing(text: string, language = ''): MarkdownNode {
  return { tag: 'listing', text: text.replace(/\n+$/, ''), language };
}

function textOf(nodes: MarkdownNode[]): string {
  return nodes
    .map((node) => {
      if (typeof node === 'string') return node;
      return node.tag === 'listing' ? node.language + node.text : textOf(node.children);
    })
    .join('');
}

/** Counts all but white space and ASCII punctuation, of which Markdown's own marks are made. */
function lettersIn(text: string): number {
  return text.replace(/[\t\n\r -/:-@[-`{-~☑☐]/g, '').length;
}
