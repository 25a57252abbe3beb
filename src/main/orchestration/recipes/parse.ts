/** A recipe file's text, as a recipe or as errors that name their lines. */
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import type { RecipeError } from '../../../shared/recipes.ts';
import { type Fault, faultsOf, Recipe } from './recipe.ts';
import { syntaxFaultOf } from './syntax.ts';

export type Parsed = { recipe: Recipe } | { errors: RecipeError[] };

export function parseRecipe(file: string, source: string): Parsed {
  // YAML counts a lone CR as a line end, and the library does not.
  const text = source.replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: 'error' });
  const at = (offset: number, message: string): RecipeError => ({
    file,
    line: lineCounter.linePos(offset).line,
    message,
  });
  const syntax = syntaxFaultOf(document, text);
  if (syntax) return { errors: [at(syntax.offset, syntax.message)] };

  const { data: recipe, error } = Recipe.safeParse(document.toJS(), { reportInput: true });
  const faults = recipe ? faultsOf(recipe) : error.issues.flatMap(faultsIn);
  if (recipe && faults.length === 0) return { recipe };
  const errors = faults.map(({ path, message, written = '' }) => {
    const start = offsetOf(document, path);
    const key = path.findLast((segment) => typeof segment === 'string');
    return at(Math.max(start, text.indexOf(written, start)), key ? `${key}: ${message}` : message);
  });
  return { errors: errors.sort((one, other) => one.line - other.line) };
}

function faultsIn(issue: z.core.$ZodIssue): Fault[] {
  const { path, message } = issue;
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => ({ path: [...path, key], message: 'unknown key' }));
  if (issue.code === 'invalid_key') return issue.issues.map((inner) => ({ path, message: inner.message }));
  if (issue.code === 'invalid_type' && issue.input === undefined) return [{ path, message: 'it is missing' }];
  return [{ path, message: message.replace(/^Invalid input: /, '') }];
}

/** Where the path's last key is written, or else the nearest thing that holds it. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const holder = document.getIn(path.slice(0, -1), true);
  const node = isMap(holder)
    ? holder.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}
