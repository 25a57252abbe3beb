import { expect, onTestFinished, test } from 'vitest';
import { followScheme } from './colours.ts';
import { Screen } from './screen.ts';

function play(output: string) {
  const screen = new Screen(20, 5);
  onTestFinished(() => screen.dispose());
  const heard: unknown[] = [];
  screen.on('reply', (reply) => heard.push(reply)).on('notification', (notice) => heard.push(notice));
  screen.write(output);
  return { screen, heard };
}

test('each colour that is asked for is told once, from the current theme', () => {
  followScheme(() => 'light');
  onTestFinished(() => followScheme(() => 'dark'));
  const { heard } = play('\x1b]10;?;?\x07\x1b]12;?\x1b\\\x1b]11;#123456\x07\x1b]4;1;?;110;?;255;?;256;?\x07');
  expect(heard).toEqual(
    [
      '10;rgb:1c1c/1d1d/2222',
      '11;rgb:ffff/ffff/ffff',
      '12;rgb:1c1c/1d1d/2222',
      '4;1;rgb:c2c2/2d2d/3838',
      '4;110;rgb:8787/afaf/d7d7',
      '4;255;rgb:eeee/eeee/eeee',
    ].map((answer) => `\x1b]${answer}\x1b\\`),
  );
});

test('OSC 9 and 777 notify, and a progress report does not', () => {
  const { heard, screen } = play('\x1b]9;4 tests failed\x07\x1b]9;4;3\x07\x1b]777;notify;Build;done; at last\x07');
  expect(heard).toEqual([
    { title: '', body: '4 tests failed' },
    { title: 'Build', body: 'done; at last' },
  ]);
  expect(screen.frame().status.progress).toBe('3');
});

test('a snapshot keeps the rows that scroll, and keeps the current colour off earlier text', () => {
  const { screen } = play('\x1b[?1049htop\x1b[5;1Hbottom\x1b[2;4r\x1b[4;1Ha\x1b[31m');
  const { screen: copy } = play(`${screen.serialize({ scrollback: true })}\r\nb\r\nc\r\nd`);
  expect(copy.frame().lines).toEqual(['top', 'b', 'c', 'd', 'bottom']);
  expect(copy.frame().cells(0)[0]?.color).toBe(-1);
});
