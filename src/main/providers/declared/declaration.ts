/** What the file of an agent that the user declares may hold. */
import { RE2JS } from 're2js';
import { z } from 'zod';
import { bytesOfKey, KEY_NAMES } from '../../terminal/key-names.ts';

/** RE2 takes time in proportion to a row's length times a pattern's size, so with this limit no pattern can stall the core. */
const LARGEST_PATTERN = 200;

const Pattern = z.string('expected a pattern. Put it in single quotes').transform((source, { addIssue }) => {
  try {
    const pattern = RE2JS.compile(source);
    if (pattern.programSize() > LARGEST_PATTERN)
      addIssue('it is too large. Use a list of short patterns, or * for {n}');
    else if (pattern.test('')) addIssue('it matches an empty row');
    return pattern;
  } catch (error) {
    addIssue((error as Error).message.replace(/^error parsing regexp: /, ''));
    return z.NEVER;
  }
});
const Patterns = z.preprocess(
  (written) => (written === undefined ? written : [written].flat()),
  z.array(Pattern).min(1).max(8),
);
const BoxRow = Pattern.refine((pattern) => pattern.groupCount() === 1, {
  message: 'it needs one group, (.*), around the text that is typed. Write any other as (?:...)',
  when: ({ issues }) => issues.length === 0,
});

const Key = z.string().transform((name, { addIssue }) => {
  const bytes = bytesOfKey(name);
  if (bytes === undefined) addIssue(`there is no key "${name}". ${KEY_NAMES}`);
  return bytes ?? z.NEVER;
});

const Word = z.union([z.string().regex(/^[^\0]*$/), z.number().transform(String)], 'expected text');
const Words = z.array(Word, 'expected a list, as in [program, --flag]');

const ScreenPatterns = z.strictObject({
  input: BoxRow,
  input_more: BoxRow.optional(),
  placeholder: Patterns.default([]),
  paste_marker: Pattern.optional(),
  working: Patterns,
  dialog: Patterns.default([]),
  ignore: Patterns.default([]),
});
export type ScreenPatterns = z.infer<typeof ScreenPatterns>;

export const Declaration = z
  .strictObject({
    label: z.string().min(1).max(40).optional(),
    command: Words.min(1).optional(),
    env: z.record(z.string().regex(/^[^=\0]+$/), Word).default({}),
    resume: Words.default([]),
    panes_may_start: z.boolean().default(false),
    takes_pastes: z.boolean().default(true),
    keys: z
      .strictObject({
        submit: Key.prefault('Enter'),
        interrupt: Key.prefault('Escape'),
        newline: Key.optional(),
        clear_line: Key.prefault('C-u'),
      })
      .prefault({}),
    screen: ScreenPatterns,
  })
  .refine(({ takes_pastes, keys }) => takes_pastes || (keys.newline ?? keys.submit) !== keys.submit, {
    path: ['takes_pastes'],
    message: 'a prompt is then typed, so keys.newline must name a key that breaks a line and does not submit',
  });
export type Declaration = z.infer<typeof Declaration>;
