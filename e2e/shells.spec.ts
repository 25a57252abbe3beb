import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Desktop } from './desktop.ts';
import { expect, test } from './fixture.ts';

/** Powerline's arrow, branch and rounded end, Nerd Fonts' folder, Git and Material icons, and Kimi Code's prompt mark. */
const GLYPHS = ['\ue0b0', '\ue0a0', '\ue0b4', '\uf07b', '\ue702', '\u{f0219}', '✨'];
const PROMPT =
  '\\[\\e[34m\\]\ue0b6\\[\\e[30;44m\\] \uf07b shop \\[\\e[34;42m\\]\ue0b0\\[\\e[30m\\] \ue0a0 main \ue702 \u{f0219} \\[\\e[0;32m\\]\ue0b4\\[\\e[0m\\] ✨ ';

async function openShell(desktop: Desktop) {
  const env = { PS1: PROMPT, LANG: 'C.UTF-8' };
  await desktop.call('POST', '/agents', { name: 'shop', command: ['bash', '--norc'], cwd: desktop.folder, env });
  const pane = desktop.pane('shop');
  await pane.title.click();
  await expect(pane.screen).toContainText('main');
  await expect(pane.keyboard).toBeFocused();
  return pane;
}

test("a prompt's symbols are drawn, and an agent that is only watched says so", async ({ desktop }) => {
  const { page } = desktop;
  const pane = await openShell(desktop);
  const boxes = () =>
    pane.screen.evaluate((screen, glyphs) => {
      const picture = (glyph: string) => {
        const canvas = new OffscreenCanvas(40, 40).getContext('2d');
        canvas.font = `20px ${getComputedStyle(screen).fontFamily}`;
        canvas.fillText(glyph, 5, 25);
        return canvas.getImageData(0, 0, 40, 40).data.join();
      };
      // No font has the last private character, so that one is drawn as the box.
      return glyphs.filter((glyph) => [picture('\u{10fffd}'), picture(' ')].includes(picture(glyph)));
    }, GLYPHS);
  await expect.poll(boxes).toEqual([]);
  const fillsItsCell = await pane.screen.evaluate((screen) => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d');
    canvas.font = `100px ${getComputedStyle(screen).fontFamily}`;
    const cell = canvas.measureText('W');
    return [...'\ue0b0\ue0b2\ue0b4\ue0b6'].map((separator) => {
      const { actualBoundingBoxAscent: top, actualBoundingBoxRight: right } = canvas.measureText(separator);
      return top >= cell.fontBoundingBoxAscent && Math.abs(right - cell.width) < 5;
    });
  });
  expect(fillsItsCell).toEqual([true, true, true, true]);

  symlinkSync(join(import.meta.dirname, '../test/support/typed-agent.sh'), join(desktop.folder, 'claude'));
  await page.keyboard.type('./claude --stay\n');
  await expect(page.getByText('Watching its screen only')).toHaveAttribute('title', /Prompts wait until it is idle/);
  await page.screenshot({ path: test.info().outputPath('prompt.png') });
});

test('path:line is a link where the file exists, and opens the editor at that line', async ({ desktop }) => {
  const { page } = desktop;
  const name = `文档/${'long-'.repeat(36)} 说明.ts`;
  const file = join(desktop.folder, 'src', name);
  mkdirSync(join(desktop.folder, 'src/文档'), { recursive: true });
  writeFileSync(file, 'one\ntwo\nthree\n');
  writeFileSync(join(desktop.folder, 'report'), `gone.ts:2:1: error\n错误 😀 ${name}(3,1): error\n`);
  writeFileSync(desktop.settingsFile, JSON.stringify({ editor: { command: ['vi'] } }));
  const pane = await openShell(desktop);
  await page.keyboard.type('cd src; clear; cat ../report\n');
  await expect(pane.screen).toContainText('(3,1)');

  const tooltip = page.getByRole('tooltip');
  const box = await pane.screen.locator('> div').first().boundingBox();
  const { cols } = (await desktop.call('GET', '/agents/shop/screen')).body;
  const pointAt = (row: number, cell: number) =>
    page.mouse.move(box.x + ((cell + 0.5) * box.width) / cols, box.y + (row + 0.5) * box.height);
  // The path begins after three wide characters and two spaces, and wraps.
  for (const [row, cell, isLink] of [
    [1, 8, true],
    [1, 7, false],
    [2, 1, true],
    [0, 2, false],
    [2, 2, true],
  ] as const) {
    await pointAt(row, cell);
    await expect(tooltip.getByText(`${file}:3`)).toBeVisible({ visible: isLink });
  }
  await page.screenshot({ path: test.info().outputPath('link.png') });

  const edit = async (word: string) => {
    await expect(page.locator('.xterm-rows:visible')).toContainText('three');
    await page.keyboard.type(`I${word} `);
    await page.keyboard.press('Escape');
    await page.keyboard.type(':wq\n');
    await expect(pane.keyboard).toBeFocused();
  };
  await page.keyboard.down('ControlOrMeta');
  await page.mouse.down();
  await page.mouse.up();
  await page.keyboard.up('ControlOrMeta');
  await edit('clicked');

  await page.getByRole('button', { name: 'Commands' }).click();
  await page.keyboard.type('Open the last file');
  await page.keyboard.press('Enter');
  await edit('typed');
  expect(readFileSync(file, 'utf8')).toBe('one\ntwo\ntyped clicked three\n');
});
