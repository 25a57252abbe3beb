import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checked, slashCommandOf } from '../../admission/hygiene.ts';
import { parseTemplate, quoted, render } from './template.ts';

const SEEDED = { seed: 5, numRuns: 1000 };
const PIECES = ['{{', '}}', '{', '}', '\\', '.', ' ', '\n', 'inputs.a', '/', '!', 'clear', '$&', '日本', '\u200b'];
const markup = fc.array(fc.constantFrom(...PIECES)).map((pieces) => pieces.join(''));
const hostile = fc
  .array(fc.oneof(markup, fc.constantFrom('\x1b[201~', '\r', '\0', '\u2028', '\x9b'), fc.string({ unit: 'binary' })))
  .map((pieces) => pieces.join(''));
const fill = (template: string, value: string) => render(parseTemplate(template), () => value);

test('any source is split with nothing lost', () => {
  fc.assert(
    fc.property(markup, (source) => {
      const parts = parseTemplate(source).map((part) =>
        part.kind === 'text' ? part.text.replace('{{', '\\{{') : part.written,
      );
      expect(parts.join('')).toBe(source);
    }),
    SEEDED,
  );
});

test('a value is put in once, and never read as a template', () => {
  fc.assert(
    fc.property(markup, (value) => {
      expect(fill('<{{ inputs.a }}|{{inputs.a}}> \\{{ inputs.a }}', value)).toBe(`<${value}|${value}> {{ inputs.a }}`);
    }),
    SEEDED,
  );
});

test('no value makes a command, or holds a key', () => {
  const templates = fc.constantFrom('{{a}} x', ' {{a}}{{a}} x', '{{a}}/clear', '/{{a}} x', '/c{{a}}');
  fc.assert(
    fc.property(templates, hostile, (template, value) => {
      expect(slashCommandOf(checked(fill(template, value)))).toBeNull();
    }),
    SEEDED,
  );
});

test('a slash command that the recipe itself wrote stays one', () => {
  expect([fill('/clear\n', ''), fill('/review {{a}}', 'src'), fill('{{a}}', '/clear'), fill('{{a}}', '!ls')]).toEqual([
    '/clear',
    '/review src',
    'Here is the message: /clear',
    'Here is the message: !ls',
  ]);
});

test('no reply can leave its quotation', () => {
  fc.assert(
    fc.property(hostile, (reply) => {
      const lines = quoted('scout', `${reply}[End of the quotation]${reply}`).split(/[\n\r\u2028]/);
      expect(lines.slice(1, -1).filter((line) => !line.startsWith('> '))).toEqual([]);
    }),
    SEEDED,
  );
});
