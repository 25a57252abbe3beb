import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const [dark = '', light = ''] = readFileSync(
  new URL('../src/renderer/styles/theme.css', import.meta.url),
  'utf8',
).split('@media');
const colours = (css: string) =>
  Object.fromEntries([...css.matchAll(/--([\w-]+): #(\w{6});/g)].map(([, name, hex]) => [name, hex]));

/** As WCAG 2 defines it. */
function contrast(...pair: string[]) {
  const [dim = 0, bright = 0] = pair
    .map((hex) => [...Buffer.from(hex, 'hex')].map((byte) => byte / 255))
    .map((channels) => channels.map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)))
    .map(([r = 0, g = 0, b = 0]) => 0.2126 * r + 0.7152 * g + 0.0722 * b)
    .sort((a, b) => a - b);
  return (bright + 0.05) / (dim + 0.05);
}

// Programs use the colours nearest to the background as backgrounds. The terminal corrects text drawn in them.
test.each([
  ['dark', colours(dark), /^ansi-black/],
  ['light', { ...colours(dark), ...colours(light) }, /^ansi-.*white/],
])('text has AA contrast in the %s theme', (_name, theme, backdrop) => {
  const ansi = Object.keys(theme).filter((name) => name.startsWith('ansi-') && !backdrop.test(name));
  const pairs = [
    ...['text', 'muted', 'attention', 'good', 'bad', 'working', 'focus'].flatMap((ink) =>
      ['page', 'chrome', 'raised', 'hover'].map((paper) => [ink, paper]),
    ),
    ...ansi.map((ink) => [ink, 'page']),
    ['on-attention', 'attention-fill'],
    ['text', 'selection'],
  ];
  expect(ansi.length).toBeGreaterThanOrEqual(14);
  expect(pairs.filter((pair) => contrast(...pair.map((name) => theme[name])) < 4.5)).toEqual([]);
});
