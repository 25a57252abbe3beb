/** Syntax colours. The grammars are large, so this module is loaded when the first code is shown. */
import { common, createLowlight } from 'lowlight';

/** A stretch of a line, with highlight.js's classes for it. */
export interface Token {
  text: string;
  className: string | undefined;
}

/** Highlighting holds up the page, and with it the terminals. */
const LONGEST_CODE = 60_000;

const lowlight = createLowlight(common);

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

/** The same colours as a tree, for the diff library. Code that stays plain is one text. */
export function syntaxTreeOf(code: string, language: string): Node[] {
  const isPlain = code.length > LONGEST_CODE || !lowlight.registered(language);
  return isPlain ? [{ type: 'text', value: code }] : lowlight.highlight(language, code).children;
}

/** The tokens of each line, or no lines for code that stays plain. `language` is a name or a file's extension. */
export function highlight(code: string, language: string): Token[][] {
  if (code.length > LONGEST_CODE || !lowlight.registered(language)) return [];
  const lines: Token[][] = [[]];
  const visit = (node: Node, className: string | undefined): void => {
    if (node.type === 'element') {
      for (const child of node.children) visit(child, [node.properties.className].flat().join(' '));
    } else if (node.type === 'text') {
      for (const [index, text] of node.value.split('\n').entries()) {
        if (index > 0) lines.push([]);
        lines.at(-1)?.push({ text, className });
      }
    }
  };
  for (const node of lowlight.highlight(language, code).children) visit(node, undefined);
  return lines;
}
