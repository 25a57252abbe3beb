import { expect, test } from 'vitest';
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
