import { expect, test } from 'vitest';
import { isSafeToResend } from '../../shared/palette.ts';
import { DirectPrompts, fingerprintOf } from '../orchestration/repeats.ts';
import { WINDOW } from '../rights/caller.ts';
import { deliveryHere } from './delivery.ts';

test('a prompt that may have arrived before a crash is not offered for sending again', async () => {
  const pane = { id: 'agt_1', name: 'one', view: () => ({ title: 'one' }) };
  const leftByCrash = { fingerprint: fingerprintOf('Deploy.'), submission: null };
  const deliver = deliveryHere(
    { find: () => pane, get: () => pane } as never,
    { of: () => ({ requests: [] }) } as never,
    new DirectPrompts({ collection: () => ({ get: () => leftByCrash }) } as never),
  );
  const receipt = await deliver({ agent: pane.id, text: 'Deploy.', mode: 'queue', attempt: 'try_1' }, WINDOW);
  expect([receipt.outcome, isSafeToResend(receipt)]).toEqual(['unconfirmed', false]);
  expect(receipt.message).toMatch(/^This prompt was sent before\./);
});
