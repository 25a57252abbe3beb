import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TERMINAL_COLOURS } from '../src/shared/terminal-colours.ts';

const [dark = '', light = ''] = readFileSync(
  new URL('../src/renderer/styles/theme.css', import.meta.url),
  'utf8',
).split('@media');
const colours = (css: string) =>
  Object.fromEntries([...css.matchAll(/--([\w-]+): (#\w{6});/g)].map(([, name, hex]) => [name, hex]));

/** As WCAG 2 defines it. */
function contrast(...pair: string[]) {
  const [dim = 0, bright = 0] = pair
    .map((hex) => [...Buffer.from(hex.slice(1), 'hex')].map((byte) => byte / 255))
    .map((channels) => channels.map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)))
    .map(([r = 0, g = 0, b = 0]) => 0.2126 * r + 0.7152 * g + 0.0722 * b)
    .sort((a, b) => a - b);
  return (bright + 0.05) / (dim + 0.05);
}

const AA = 4.5;

test.each([
  ['dark', colours(dark)],
  ['light', { ...colours(dark), ...colours(light) }],
])('the window’s text has AA contrast in the %s theme', (_name, theme) => {
  const pairs = [
    ...['text', 'muted', 'attention', 'good', 'bad', 'working', 'focus'].flatMap((ink) =>
      ['page', 'chrome', 'raised', 'hover'].map((paper) => [ink, paper]),
    ),
    ['on-attention', 'attention-fill'],
    ['text', 'selection'],
  ];
  expect(pairs.filter((pair) => contrast(...pair.map((name) => theme[name])) < AA)).toEqual([]);
});

// Programs use black in the dark, and white in the light, as backgrounds. The terminal corrects text drawn in them.
test.each([
  ['dark', [0]],
  ['light', [7, 15]],
] as const)('the terminal’s colours have AA contrast in the %s theme', (scheme, backdrops: readonly number[]) => {
  const { background, foreground, normal, bright } = TERMINAL_COLOURS[scheme];
  const inks = [...normal, ...bright, foreground].filter((_ink, index) => !backdrops.includes(index));
  expect(inks.filter((ink) => contrast(ink, background) < AA)).toEqual([]);
});
