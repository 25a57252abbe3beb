import { expect, test } from 'vitest';
import { CallLedger } from './call-ledger.ts';

const main = { session: 's', turn: 't', subagent: null };
const call = (tool_use_id, command = 'ls', more = {}) => ({
  tool_name: 'Bash',
  tool_input: { command, ...more },
  tool_use_id,
});

function ledgerWith(...started) {
  const ledger = new CallLedger();
  for (const each of started) ledger.start(each, main);
  return ledger;
}

test('a request finds the call with the same input, though it adds a description', () => {
  expect(ledgerWith(call('a'), call('b', 'pwd')).ask(call(null, 'pwd', { description: 'Why' }), main)).toBe('b');
});

test('two identical calls stay two, and a repeated hook stays one', () => {
  const ledger = ledgerWith(call('a'), call('a'), call('b'));
  expect([1, 2, 3].map(() => ledger.ask(call(null), main))).toEqual(['a', 'b', 'b']);
});

test('a request that no hook announced keeps one id, which the result settles', () => {
  const ledger = ledgerWith();
  const id = ledger.ask(call(null), main);
  expect(ledger.ask(call(null), main)).toBe(id);
  expect(ledger.settle(call('a'), main).map((fact) => fact.call)).toEqual(['a', id]);
  expect(ledger.ask(call(null), main)).not.toBe(id);
});

test("one call's result leaves its twin open", () => {
  const ledger = ledgerWith(call('a'), call('b'));
  ledger.settle(call('a'), main);
  expect(ledger.ask(call(null), main)).toBe('b');
});

test("a request never takes the call of another agent, or an earlier turn's", () => {
  const ledger = ledgerWith(call('a'));
  expect(ledger.ask(call(null), { ...main, subagent: 'x' })).not.toBe('a');
  expect(ledger.ask(call(null), { ...main, turn: 'next' })).not.toBe('a');
});

test('an id that the model uses again is a new call', () => {
  const ledger = ledgerWith(call('a'));
  ledger.settle(call('a'), main);
  ledger.start(call('a'), main);
  expect(ledger.isSettled('a')).toBe(false);
});

test('calls that never end are forgotten in time', () => {
  const ledger = ledgerWith(call('old'), ...Array.from({ length: 1000 }, (_, n) => call(`c${n}`, 'pwd')));
  expect(ledger.ask(call(null), main)).not.toBe('old');
});
