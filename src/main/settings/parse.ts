/** From the text of a settings file to settings, or to its mistakes with their lines. */
import { closest, distance } from 'fastest-levenshtein';
import {
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { z } from 'zod';
import { Keymap } from '../../shared/keymap.ts';
import { Settings, type SettingsProblem } from '../../shared/settings.ts';

/** What a settings file is checked against: keys differ by platform, and `agents` takes only these profiles. */
export interface Host {
  readonly platform: string;
  readonly profiles: readonly string[];
}

export type Parsed = { ok: true; settings: Settings } | { ok: false; problems: SettingsProblem[] };

interface Mistake {
  readonly offset: number;
  readonly message: string;
}

const SYNTAX: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'This is not JSON. Names and text go in straight double quotes, and comments start with //.',
  PropertyNameExpected: 'A name in double quotes is expected here.',
  ValueExpected: 'A value is missing.',
  ColonExpected: 'A colon is missing after the name.',
  CommaExpected: 'A comma is missing before this.',
  CloseBraceExpected: 'A closing } is missing.',
  CloseBracketExpected: 'A closing ] is missing.',
  EndOfFileExpected: 'Nothing may follow the last }.',
  UnexpectedEndOfComment: 'This comment is never closed.',
  UnexpectedEndOfString: 'A closing quote is missing.',
  InvalidEscapeCharacter: 'A backslash in text is written \\\\.',
};

/** The settings as a file holds them. */
export function fileSchema({ profiles }: Host): z.ZodObject {
  const { agents } = Settings.shape;
  const profile = agents.unwrap().valueType.optional();
  return Settings.extend({
    $schema: z.string().optional(),
    agents: z
      .strictObject(Object.fromEntries(profiles.map((id) => [id, profile])))
      .prefault({})
      .describe(agents.description ?? ''),
  });
}

export function parseSettings(text: string, host: Host): Parsed {
  const refuse = (mistakes: Mistake[]): Parsed => ({
    ok: false,
    problems: mistakes
      .toSorted((a, b) => a.offset - b.offset)
      .map(({ offset, message }) => ({ line: text.slice(0, offset).split(/\r\n?|\n/).length, message })),
  });

  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  // The errors after the first mostly follow from it.
  const [first] = errors;
  if (first) {
    return refuse([{ offset: first.offset, message: SYNTAX[printParseErrorCode(first.error)] ?? 'This is not JSON.' }]);
  }
  if (!root) return { ok: true, settings: Settings.parse({}) };

  const repeated = duplicates(root);
  if (repeated.length > 0) return refuse(repeated);

  const schema = fileSchema(host);
  const checked = schema.safeParse(getNodeValue(root));
  if (!checked.success) return refuse(checked.error.issues.flatMap((issue) => explain(issue, root, schema)));

  const { $schema: _, ...values } = checked.data;
  const settings = Settings.parse(values);
  const unbindable = new Keymap(settings.keys, host.platform).problems.map(({ command, message }) => ({
    offset: offsetOf(root, ['keys', command]),
    message: `keys.${command}: ${message}`,
  }));
  return unbindable.length > 0 ? refuse(unbindable) : { ok: true, settings };
}

function duplicates({ type, children = [] }: Node): Mistake[] {
  const names = type === 'object' ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const again = names.filter(({ value }, index) => names.findIndex((name) => name.value === value) < index);
  return [
    ...again.map(({ offset, value }) => ({ offset, message: `"${value}" is set twice. Remove one of them.` })),
    ...children.flatMap(duplicates),
  ];
}

function explain(issue: z.core.$ZodIssue, root: Node, schema: z.ZodObject): Mistake[] {
  const path = issue.path as JSONPath;
  if (issue.code !== 'unrecognized_keys') {
    const cause = issue.message.replace(/^[A-Z][a-z ]+: /, '');
    return [{ offset: offsetOf(root, path), message: `${path.join('.') || 'The file'}: ${cause}.` }];
  }
  const known = namesAt(schema, path);
  return issue.keys.map((key) => {
    const guess = closest(key.toLowerCase(), known);
    const near = distance(key.toLowerCase(), guess) <= Math.ceil(guess.length / 3);
    const hint = near ? `Did you mean "${guess}"?` : `The names here are ${known.join(', ')}.`;
    return { offset: offsetOf(root, [...path, key]), message: `There is no "${[...path, key].join('.')}". ${hint}` };
  });
}

function namesAt(schema: z.core.$ZodType, [step, ...rest]: JSONPath): string[] {
  if (schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional) {
    return namesAt(schema.unwrap(), step === undefined ? [] : [step, ...rest]);
  }
  const { shape } = schema as z.ZodObject;
  return step === undefined ? Object.keys(shape).filter((name) => name !== '$schema') : namesAt(shape[step], rest);
}

function offsetOf(root: Node, path: JSONPath): number {
  const node = findNodeAtLocation(root, path) ?? root;
  return (node.parent?.type === 'property' ? node.parent : node).offset;
}
