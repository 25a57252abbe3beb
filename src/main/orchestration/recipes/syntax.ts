/** Where YAML cannot read a recipe, or would quietly read less than its author wrote. */
import { type Document, isScalar, visit } from 'yaml';

export interface SyntaxFault {
  readonly offset: number;
  readonly message: string;
}

const QUOTE_IT = 'Put the text in quotes, or on the lines under a "|".';

/** Only the first, since one mistake sets off others. */
export function syntaxFaultOf(document: Document, text: string): SyntaxFault | undefined {
  // The library only warns of a word that starts with "!", and drops it.
  const problem = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (!problem) return document.contents ? lossIn(document) : { offset: 0, message: 'The file is empty.' };
  const [offset] = problem.pos;
  if (problem.code === 'MULTIPLE_DOCS')
    return { offset, message: 'A file holds one recipe, and "---" begins another.' };
  const inPrompt = /\bprompt:.*$/.test(text.slice(text.lastIndexOf('\n', offset) + 1, offset));
  return { offset, message: inPrompt ? `${problem.message}. ${QUOTE_IT}` : problem.message };
}

function lossIn(document: Document): SyntaxFault | undefined {
  const faults: SyntaxFault[] = [];
  visit(document, {
    Alias(_key, alias): void {
      if (alias.resolve(document)) return;
      faults.push({ offset: alias.range?.[0] ?? 0, message: `"*${alias.source}" names no anchor. ${QUOTE_IT}` });
    },
    Pair(_key, { value }): void {
      // As in "prompt: Fix issue #12". Nobody begins a comment that way.
      if (!isScalar(value) || value.type !== 'PLAIN' || !/^\d/.test(value.comment ?? '')) return;
      faults.push({ offset: value.range?.[1] ?? 0, message: `"#" begins a comment here. ${QUOTE_IT}` });
    },
  });
  return faults[0];
}
