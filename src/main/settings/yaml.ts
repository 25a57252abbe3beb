/** The YAML files that users write, as a checked value or as mistakes that name their lines. */
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import type { FileMistake } from '../../shared/declared.ts';

export interface Fault {
  readonly path: readonly PropertyKey[];
  readonly message: string;
  /** The text at fault, to find its line where `path` leads to a value of many lines. */
  readonly written?: string;
}

interface Kind<Value> {
  /** What one file holds, in a word. */
  readonly holds: string;
  /** The checks that the schema cannot make. */
  faultsOf?(value: Value): Fault[];
}

/** Where YAML cannot read a file, or would quietly read less than its author wrote. */
interface SyntaxFault {
  readonly offset: number;
  readonly message: string;
}

const QUOTE_IT = 'Put the text in quotes, or on the lines under a "|".';

export function yamlFilesIn(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => /^[^.].*\.ya?ml$/i.test(name));
  return names.sort().map((name) => join(folder, name));
}

export function readSmallFile(file: string, mostKib: number): { bytes: Uint8Array; text: string } {
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > mostKib * 1024) throw new Error(`It must be a file of at most ${mostKib} KiB.`);
  const bytes = readFileSync(file);
  return { bytes, text: new TextDecoder('utf-8', { fatal: true }).decode(bytes) };
}

/** There is a value only if there is no mistake. */
export function parseYaml<Value>(
  file: string,
  source: string,
  schema: z.ZodType<Value>,
  { holds, faultsOf = (): Fault[] => [] }: Kind<Value>,
): { value?: Value; mistakes: FileMistake[] } {
  // YAML counts a lone CR as a line end, and the `yaml` package does not.
  const text = source.replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: 'error' });
  const at = (offset: number, message: string): FileMistake => ({
    file,
    line: lineCounter.linePos(offset).line,
    message,
  });
  const syntax = syntaxFaultOf(document, text, holds);
  if (syntax) return { mistakes: [at(syntax.offset, syntax.message)] };

  const checked = schema.safeParse(document.toJS(), { reportInput: true });
  const faults = checked.success ? faultsOf(checked.data) : checked.error.issues.flatMap(faultsIn);
  if (checked.success && faults.length === 0) return { value: checked.data, mistakes: [] };
  const mistakes = faults.map(({ path, message, written = '' }) => {
    const start = offsetOf(document, path);
    const key = path.findLast((segment) => typeof segment === 'string');
    return at(Math.max(start, text.indexOf(written, start)), key ? `${key}: ${message}` : message);
  });
  return { mistakes: mistakes.sort((one, other) => one.line - other.line) };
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

/** The first syntax fault only, since one mistake sets off others. */
function syntaxFaultOf(document: Document, text: string, holds: string): SyntaxFault | undefined {
  // The `yaml` package takes a word that starts with "!" for a tag, drops it, and only warns.
  const problem = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (!problem) return document.contents ? droppedTextIn(document) : { offset: 0, message: 'The file is empty.' };
  const [offset] = problem.pos;
  if (problem.code === 'MULTIPLE_DOCS')
    return { offset, message: `A file holds one ${holds}, and "---" begins another.` };
  const inPrompt = /\bprompt:.*$/.test(text.slice(text.lastIndexOf('\n', offset) + 1, offset));
  return { offset, message: inPrompt ? `${problem.message}. ${QUOTE_IT}` : problem.message };
}

function droppedTextIn(document: Document): SyntaxFault | undefined {
  const faults: SyntaxFault[] = [];
  visit(document, {
    Alias(_key, alias): void {
      if (alias.resolve(document)) return;
      faults.push({ offset: alias.range?.[0] ?? 0, message: `"*${alias.source}" names no anchor. ${QUOTE_IT}` });
    },
    Pair(_key, { value }): void {
      // In "prompt: Fix issue #12", YAML takes "#12" for a comment. Nobody begins a real comment with a digit.
      if (!isScalar(value) || value.type !== 'PLAIN' || !/^\d/.test(value.comment ?? '')) return;
      faults.push({ offset: value.range?.[1] ?? 0, message: `"#" begins a comment here. ${QUOTE_IT}` });
    },
  });
  return faults[0];
}
