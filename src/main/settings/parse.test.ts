import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../shared/settings.ts';
import { parseSettings } from './parse.ts';
import { jsonSchema, template } from './template.ts';

const host = { platform: 'linux', profiles: ['claude', 'shell'] };

test.each(['linux', 'darwin'])(
  'the first file on %s holds the defaults, and every example in it is valid',
  (platform) => {
    const text = template({ ...host, platform });
    expect(parseSettings(text, { ...host, platform })).toEqual({ ok: true, settings: DEFAULT_SETTINGS });
    expect(text).not.toContain('undefined');
    expect(parseSettings(text.replaceAll('// "', '"'), { ...host, platform })).toMatchObject({
      ok: true,
      settings: { agents: { claude: { command: ['claude', '--verbose'] } }, keys: { resume: null } },
    });
  },
);

test.each(['', '// Nothing yet\n', '{}', '{"font": {},}'])('%j means the defaults', (text) => {
  expect(parseSettings(text, host)).toEqual({ ok: true, settings: DEFAULT_SETTINGS });
});

test.each([
  ['"theme": "dark"\n"font": {}', 3, 'A comma is missing'],
  ['"theme": “dark”', 2, 'straight double quotes'],
  ['"theme": "blue"', 2, 'theme: expected one of "system"|"light"|"dark"'],
  ['"font": {\n"sise": 14}', 3, 'There is no "font.sise". Did you mean "size"?'],
  ['"Theme": "dark"', 2, 'Did you mean "theme"?'],
  ['"font": {"weight": 1, "size": 9}', 2, 'There is no "font.weight".'],
  ['"wallpaper": 1', 2, 'The names here are theme, font,'],
  ['"__proto__": {}', 2, 'There is no "__proto__"'],
  ['"font": {\n\n"size": "14"}', 4, 'font.size: expected number, received string'],
  ['"theme": "dark",\n"theme": "light"', 3, '"theme" is set twice'],
  ['"agents": {"cluade": {}}', 2, 'Did you mean "claude"?'],
  ['"agents": {"claude": {\n"comand": []}}', 3, 'Did you mean "command"?'],
  ['"agents": {"claude": {"command": "claude -c"}}', 2, 'agents.claude.command: expected array'],
  ['"agents": {"claude": {"command": []}}', 2, 'expected a program'],
  ['"keys": {\n"palete": null}', 3, 'Did you mean "palette"?'],
  ['"keys": {\n"palette": "Ctrl+P"}', 3, 'keys.palette: "Ctrl+P" belongs to the program'],
  ['"keys": {"palette": "F2",\n"find": "F2"}', 3, 'keys.find: "F2" already runs "palette"'],
  ['"timings": {"fence_settle_ms": 1499}', 2, '>=1500'],
  ['"timings": {"stability_ms": 0}', 2, '>=1000'],
])('the mistake in %j is named, with its line', (body, line, message) => {
  for (const end of ['\n', '\r\n']) {
    expect(parseSettings(`{\n${body}\n}`.replaceAll('\n', end), host)).toEqual({
      ok: false,
      problems: [{ line, message: expect.stringContaining(message) }],
    });
  }
});

test('the JSON Schema requires nothing, and knows the bounds and the profiles', () => {
  const schema = jsonSchema(host);
  expect(JSON.stringify(schema)).not.toContain('"required"');
  expect(schema).toMatchObject({
    additionalProperties: false,
    properties: { font: { properties: { size: { minimum: 6 } } }, agents: { properties: { shell: {} } } },
  });
});
