import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Desktop } from './desktop.ts';
import { expect, test } from './fixture.ts';

/** Runs a script once its pane is in view and has the keyboard. What it saves as `input` can be read back. */
async function run(desktop: Desktop, script: string, name = 'probe') {
  const command = ['bash', '-c', `stty -echo; printf waiting; read -r; printf '\\e[H\\e[2J'; ${script}`];
  await desktop.call('POST', '/agents', { name, command, cwd: desktop.folder, env: { LANG: 'C.UTF-8' } });
  const pane = desktop.pane(name);
  await pane.title.click();
  await expect(pane.screen).toContainText('waiting');
  await expect(pane.keyboard).toBeFocused();
  await desktop.page.keyboard.press('Enter');
  const file = join(desktop.folder, 'input');
  return {
    ...pane,
    input: () => (existsSync(file) ? readFileSync(file, 'utf8') : ''),
    live: async () => (await desktop.call('GET', `/agents/${name}/screen`)).body,
    /** Moves the pointer to the start of a row. */
    async pointAt(row: number) {
      const box = await pane.screen.locator('> div').nth(row).boundingBox();
      const [x, y] = [(box?.x ?? 0) + 12, (box?.y ?? 0) + 8];
      await desktop.page.mouse.move(x, y);
      return [x, y] as const;
    },
  };
}

test('a link shows its real target, and opens by modifier-click if it is for the web', async ({ desktop }) => {
  const { page } = desktop;
  await desktop.inMain(({ shell, notes }) => {
    const opened: string[] = [];
    notes.opened = opened;
    shell.openExternal = async (url) => void opened.push(url);
  });
  const link = (url: string, text: string) => String.raw`\e]8;;${url}\a${text}\e]8;;\a\n`;
  const links = `https://example.com/plain\\n${link('https://example.org/real', 'the docs')}${link('file:///notes', 'a file')}`;
  const pane = await run(desktop, `printf '${links}'; cat`);
  await expect(pane.screen).toContainText('a file');

  for (const [row, target] of ['https://example.com/plain', 'https://example.org/real', 'file:///notes'].entries()) {
    const point = await pane.pointAt(row);
    await expect(page.getByRole('tooltip')).toContainText(target);
    if (row === 0) await page.mouse.click(...point);
    await page.keyboard.down('ControlOrMeta');
    await page.mouse.click(...point);
    await page.keyboard.up('ControlOrMeta');
  }
  await expect(desktop.toast).toContainText('Only http, https and mailto');
  expect(await desktop.inMain(({ notes }) => notes.opened)).toEqual([
    'https://example.com/plain',
    'https://example.org/real',
  ]);
});

test('a program gets colours, pastes, dropped files, composed text and clicks, but not the clipboard', async ({
  desktop,
}) => {
  const { page } = desktop;
  const escapes = String.raw`\e[?2004h\e]52;c;${Buffer.from('né').toString('base64')}\a\e]52;c;?\a\e]11;?\a`;
  const mouse = String.raw`\e[?1000h\e[?1006hmouse`;
  const pane = await run(
    desktop,
    `stty raw; printf '${escapes}asked'; (until [ -e mouse ]; do sleep .1; done; printf '${mouse}') & cat >input`,
  );
  await expect.poll(() => desktop.clipboard()).toBe('né');
  const dark = await desktop.inMain(({ nativeTheme }) => nativeTheme.shouldUseDarkColors);
  let expected = `\x1b]11;rgb:${dark ? '0f0f/1010/1313' : 'ffff/ffff/ffff'}\x1b\\`;
  const receives = (more: string) => {
    expected += more;
    return expect.poll(pane.input).toBe(expected);
  };

  await desktop.inMain(({ clipboard, Menu }) => {
    clipboard.writeText('one\x1b[201~two');
    Menu.prototype.popup = function () {
      this.items.find(({ label }) => label === 'Paste')?.click();
    };
  });
  await page.mouse.click(...(await pane.pointAt(3)), { button: 'right' });
  await receives('\x1b[200~one[201~two\x1b[201~');

  const devtools = await page.context().newCDPSession(page);
  const file = join(desktop.folder, "it's $here.png");
  writeFileSync(file, '');
  const [x, y] = await pane.pointAt(3);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await devtools.send('Input.dispatchDragEvent', {
      type,
      x,
      y,
      data: { items: [], files: [file], dragOperationsMask: 1 },
    });
  }
  await receives(`\x1b[200~${desktop.folder}/it\\'s\\ \\$here.png \x1b[201~`);

  await devtools.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  await devtools.send('Input.insertText', { text: '日本' });
  await receives('日本');

  writeFileSync(join(desktop.folder, 'mouse'), '');
  await expect(pane.screen).toContainText('mouse');
  await page.mouse.click(x, y);
  await receives('\x1b[<0;2;4M\x1b[<0;2;4m');
});

test('text has true colour, wide characters and symbols, in the font of the settings', async ({ desktop }) => {
  const pane = await run(
    desktop,
    String.raw`printf '\e[38;2;250;200;100mgold\e[m\n⎿ ⏺ ✻ ⏵ ⏸ ⠋\n日本\e[32m|\n\e[mabcd\e[31m!'; cat`,
  );
  await expect(pane.screen.getByText('gold')).toHaveCSS('color', 'rgb(250, 200, 100)');
  const left = async (text: string) => (await pane.screen.getByText(text, { exact: true }).boundingBox())?.x ?? NaN;
  expect(Math.abs((await left('|')) - (await left('!')))).toBeLessThan(1);

  const drawn = await pane.screen.evaluate((rows) => {
    const draw = (text: string) => {
      const context = new OffscreenCanvas(40, 40).getContext('2d') as OffscreenCanvasRenderingContext2D;
      context.font = `24px ${getComputedStyle(rows).fontFamily}`;
      context.fillText(text, 4, 28);
      return context.getImageData(0, 0, 40, 40).data.join();
    };
    return [...'⎿⏺✻⏵⏸⠋'].filter((symbol) => draw(symbol) !== draw('\u{10fffd}')).join('');
  });
  expect(drawn).toBe('⎿⏺✻⏵⏸⠋');

  const { cols } = await pane.live();
  await desktop.press('font_bigger');
  await expect(pane.screen).toHaveCSS('font-size', '14px');
  await expect.poll(async () => (await pane.live()).cols).toBeLessThan(cols);
  writeFileSync(desktop.settingsFile, JSON.stringify({ font: { family: 'DejaVu Sans Mono', size: 16 } }));
  await expect(pane.screen).toHaveCSS('font-size', '17px');
  await expect(pane.screen).toHaveCSS('font-family', /^"DejaVu Sans Mono"/);
  await desktop.press('font_reset');
  await expect(pane.screen).toHaveCSS('font-size', '16px');
  await desktop.press('font_smaller');
  await expect(pane.screen).toHaveCSS('font-size', '15px');
});

test('find reaches into the scrollback, and the view holds through a redraw and a change of tabs', async ({
  desktop,
}) => {
  const { page } = desktop;
  const redraw = String.raw`printf '\e[2J\e[H\e[3J'; seq -f 'new %g' 200`;
  const pane = await run(desktop, `seq -f 'old %g.' 200; until [ -e redraw ]; do sleep .1; done; ${redraw}; cat`);
  await expect(pane.screen).toContainText('old 200.');
  await desktop.press('find');
  const find = pane.root.getByRole('search');
  await find.getByRole('textbox').fill('OLD 10');
  await expect(find).toContainText('11 of 11');
  await page.keyboard.press('Enter');
  await expect(find).toContainText('10 of 11');
  await find.getByRole('button', { name: 'Match case' }).click();
  await expect(find).toContainText('No matches');
  await page.keyboard.press('Escape');
  await expect(pane.keyboard).toBeFocused();
  await expect(pane.screen).toContainText('old 108.');

  writeFileSync(join(desktop.folder, 'redraw'), '');
  await expect.poll(async () => (await pane.live()).text).toContain('new 200');
  await desktop.press('new_tab');
  await expect(pane.root).toBeHidden();
  await pane.title.click();
  await expect(pane.screen).toContainText('old 108.');
  await expect(pane.keyboard).toBeFocused();
  await page.keyboard.press('x');
  await expect(pane.screen).toContainText('new 200');

  await desktop.press('clear');
  await desktop.runCommand('Select all');
  await expect(async () => {
    await desktop.press('copy');
    expect(await desktop.clipboard()).toMatch(/^new 1\d\d\n/);
  }).toPass();
});

test('Shift+Enter makes a new line in an agent, and is Enter in bash', async ({ desktop }) => {
  const { keyboard } = desktop.page;
  const agent = await desktop.startPractice('scout');
  await agent.title.click();
  await expect(agent.keyboard).toBeFocused();
  for (const press of ['a', 'Shift+Enter', 'b']) await keyboard.press(press);
  await expect
    .poll(async () => (await desktop.call('GET', '/agents/scout/screen')).body.text)
    .toMatch(/ a\b.*\n\W+b\b/);

  const shell = await run(desktop, "stty echo; PS1='$ ' exec bash --norc");
  await expect(shell.screen).toContainText('$');
  for (const press of [':', 'Shift+Enter', 'b']) await keyboard.press(press);
  await expect.poll(async () => (await shell.live()).text.trim()).toBe('$ :\n$ b');
});

test('vi, less and htop work, also after the page is loaded again', async ({ desktop }) => {
  const { page } = desktop;
  const pane = await run(desktop, 'seq -f "line %g." 500 >notes; vi notes; less notes; htop; echo finished; cat');
  const reattach = async (text: string) => {
    await expect(pane.screen).toContainText(text);
    await page.reload();
    await expect(pane.screen).toContainText(text);
    await pane.title.click();
    await expect(pane.keyboard).toBeFocused();
  };

  await reattach('line 1.');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.type('ddG');
  await expect(pane.screen).toContainText('line 500.');
  await page.keyboard.type('ZZ');

  await reattach('line 1.line 3.');
  await page.keyboard.press('End');
  await expect(pane.screen).toContainText('(END)');
  await page.keyboard.press('q');

  await reattach('F10Quit');
  // Each repaint replaces the label's element, so it is found and measured in one step.
  const quit = await pane.screen.evaluate((rows) =>
    [...rows.querySelectorAll('span')]
      .findLast((span) => span.textContent.includes('Quit'))
      .getBoundingClientRect()
      .toJSON(),
  );
  await page.mouse.click(quit.x + quit.width / 2, quit.y + quit.height / 2);
  await expect(pane.screen).toHaveText(/^finished\s*$/);
});
