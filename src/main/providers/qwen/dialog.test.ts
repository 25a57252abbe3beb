import { expect, test } from 'vitest';
import { readScreen, reworded } from '../../../../test/saved-screens.ts';
import { permission, writeAsk } from '../asks.ts';
import { shows } from '../dialog.ts';
import { toolDialog } from './dialog.ts';

test('a translated plan is no request to allow once, since its first option can switch to YOLO mode', () => {
  const rows = [
    '  ? Planmodus beenden Plan: ←',
    '',
    '     Paint the button.',
    '',
    '   Would you like to proceed?',
    '',
    '   › 1. Ja, vorherigen Modus wiederherstellen (yolo)',
    '     2. Ja, und Änderungen automatisch akzeptieren',
    '     3. Ja, und Änderungen manuell genehmigen',
    '     4. Nein, weiter planen (Esc)',
  ];
  expect(toolDialog(rows)).toMatchObject({ kind: 'plan', choices: [] });
});

const command = (text: string) => permission('', text, text, 'command');
const TOUCH = 'touch a-rather-long-file-name-for-the-agent-allow';

test.each([
  ['62x17', `${TOUCH}-diaaj.txt`, `${TOUCH}-diaaj.tx`],
  ['30x36', `${TOUCH}-f263o.txt`, `${TOUCH}-f263o.txt`.replace('file', 'pile')],
])('at %s, a command whose rows have lost their ends is known by its call’s row', (size, asked, other) => {
  const { dialog } = readScreen(`qwen-permission-clipped-${size}`);
  expect([asked, other].map((text) => shows(dialog, command(text)))).toEqual([true, false]);
});

test('the description in the call’s row is no part of the command', () => {
  const described = reworded(/^( {4}agent-allow-f263o\.txt)$/, '$1 (Make (a) file)');
  const { dialog } = readScreen('qwen-permission-clipped-30x36', described);
  expect(shows(dialog, command(`${TOUCH}-f263o.txt`))).toBe(true);
});

test('the end of a call’s row that has scrolled away is no part of the command', () => {
  const paths = 'packages/checkout/src/payments/retry.ts packages/stock/src/reserve.ts';
  const asked = command(`git log --oneline --since=yesterday -- ${paths} > log.txt && touch done.txt`);
  expect(shows(readScreen('qwen-permission-call-scrolled-62x17').dialog, asked)).toBe(true);
});

test('a file is known by a path that wraps round the call’s arrow', () => {
  const { dialog } = readScreen('qwen-permission-wrapped-path-62x17');
  const write = (name: string) =>
    writeAsk({ path: `/demo/packages/checkout/src/payments/providers/${name}`, content: 'before\n' });
  expect(['retry-with-backoff-qwen.ts', 'other.ts'].map((name) => shows(dialog, write(name)))).toEqual([true, false]);
});
