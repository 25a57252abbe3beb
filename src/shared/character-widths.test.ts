import xterm from '@xterm/headless';
import { expect, test } from 'vitest';
import { countWidthsAsAgentsDo, widthOf } from './character-widths.ts';

async function drawn(text) {
  const terminal = new xterm.Terminal({ allowProposedApi: true });
  countWidthsAsAgentsDo(terminal.unicode);
  await new Promise((parsed) => terminal.write(text, parsed));
  const { active } = terminal.buffer;
  return { text: active.getLine(0).translateToString(true), cells: active.cursorX };
}

test.each(['🎉', '👩‍💻', '👨‍👩‍👧', '🏃🏽‍♀️', '❤️', '🏳️‍🌈', '👍🏽', '🇯🇵', '🫠', '1️⃣', '日'])(
  '%s takes two cells',
  async (text) => {
    expect(await drawn(`a${text}b`)).toEqual({ text: `a${text}b`, cells: 4 });
    expect(widthOf(`a${text}b`)).toBe(4);
  },
);

test.each(['⚠', '✳', '─', 'e\u0301'])('%s takes one cell', async (text) => {
  expect(await drawn(`a${text}b`)).toEqual({ text: `a${text}b`, cells: 3 });
  expect(widthOf(`a${text}b`)).toBe(3);
});
