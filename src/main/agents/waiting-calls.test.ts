/** The timing of a hold and of the pause for typing: readings and hooks go into a real occupant, on a fake clock. */
import { afterEach, describe, expect, test, vi } from 'vitest';
import { FakeClock } from '../../../test/support/fake-clock.ts';
import { DEFAULT_SETTINGS } from '../../shared/settings.ts';
import { Admission } from '../admission/admission.ts';
import { UNRECOGNISED } from '../providers/reading.ts';
import { GATEWAY } from '../rights/caller.ts';
import { Memory } from '../store/memory.ts';
import { paneClock } from './adoption.ts';
import { Occupant } from './occupant.ts';

const working = (text = '') => ({
  rule: 'working',
  activity: 'working',
  composer: { text, clipped: false, route: 'agent' },
});
const DIALOG = {
  rule: 'dialog',
  activity: 'blocked',
  dialog: { kind: 'permission', title: '', detail: 'other', choices: [], armed: true },
};
const CALL = { kind: 'call_starting', call: 'a', asks: null, summary: 'Bash: make' };
const INTERRUPTED = { kind: 'turn_ended', result: 'interrupted', errorClass: null, message: null, background: null };
const REFUSED = { refusal: expect.stringContaining('on hold') };
const SECOND = 1000;

afterEach(() => vi.restoreAllMocks());

async function scene(inherited?: Record<string, unknown>) {
  const [clock, memory, keys] = [new FakeClock(), new Memory(inherited), []];
  const provider = {
    isAgent: true,
    dialogsTakeTyping: true,
    keys: { submit: '\r', interrupt: 'Esc' },
    read: (frame) => frame.reading,
    hookReader:
      () =>
      ({ kind, ...event }) => [{ session: 's', turn: null, subagent: null, kind, ...event }],
    shows: () => false,
  };
  const terminal = {
    admissionFor: (target, kept) => new Admission(target, { sendNow: (key) => keys.push(key) > 0 }, kept),
    hasWrittenAll: true,
    hasReadInput: () => true,
    isCurrent: () => true,
    foregroundGroup: () => 1,
    watchReaders: () => () => true,
  };
  const services = {
    clock: paneClock({ now: () => clock.now(), after: (ms, run) => clock.after(ms, run) }, memory),
    timings: () => DEFAULT_SETTINGS.timings,
    mayHaveHook: () => false,
    report: () => {},
    changed: () => {},
  };
  const occupant = new Occupant(
    provider,
    { invocation: {}, group: 1, isReachable: () => true },
    terminal,
    services,
    memory,
  );
  const show = (reading: object) =>
    occupant.see({ reading: { ...UNRECOGNISED, ...reading }, lines: [], title: '', bracketedPaste: true });
  /** Gives a list that holds the hook's reply once there is one. */
  function hook(event: object) {
    const replies = [];
    void occupant.hook(event, new AbortController().signal).then((reply) => replies.push(reply));
    return replies;
  }
  show(working());
  if (!inherited) hook({ kind: 'prompt_submitted', text: 'go' });
  return { occupant, memory, keys, show, hook, pass: (ms: number) => clock.pass(ms) };
}

describe('a hold', () => {
  test('interrupts the turn a minute before the time-out, and then not even a release runs the call', async () => {
    const { occupant, keys, hook, pass } = await scene();
    occupant.setHold(true, GATEWAY);
    const replies = hook(CALL);
    await pass(539 * SECOND);
    expect([keys, replies, occupant.holdView()?.state]).toEqual([[], [], 'call_waits']);
    await pass(SECOND);
    expect([keys, occupant.holdView()]).toEqual([['Esc'], { state: 'timed_out', calls: ['Bash: make'], detail: null }]);
    occupant.setHold(false, GATEWAY);
    await pass(0);
    expect(replies).toEqual([REFUSED]);
  });

  test('presses no key over a dialog: it refuses the call, and ends the turn once the dialog is gone', async () => {
    const { occupant, keys, show, hook, pass } = await scene();
    occupant.setHold(true, GATEWAY);
    const replies = hook(CALL);
    show(DIALOG);
    await pass(570 * SECOND);
    expect([keys, replies]).toEqual([[], [REFUSED]]);
    show(working());
    await pass(5 * SECOND);
    expect(keys).toEqual(['Esc']);
  });

  test.each([
    ['turn', CALL, INTERRUPTED],
    ['sub-agent', { ...CALL, subagent: 'ash' }, { kind: 'subagent_ended', subagent: 'ash' }],
  ])('refuses a call whose %s has ended', async (_, call, ending) => {
    const { occupant, hook, pass } = await scene();
    occupant.setHold(true, GATEWAY);
    const replies = hook(call);
    hook(ending);
    await pass(0);
    expect([replies, occupant.holdView()?.state]).toEqual([[REFUSED], 'at_next_call']);
  });

  test('catches a call that was behind the fence when it began', async () => {
    const { occupant, hook, pass } = await scene();
    const lift = occupant.fence.raise();
    const replies = hook(CALL);
    occupant.setHold(true, GATEWAY);
    lift();
    await pass(SECOND);
    expect([replies, occupant.holdView()?.state]).toEqual([[], 'call_waits']);
  });

  test('is not needed for a hook that cannot be read to wait behind the fence', async () => {
    const { occupant, pass } = await scene();
    const lift = occupant.fence.raise();
    const errors = [];
    occupant.hook(null, new AbortController().signal).catch(({ code }) => errors.push(code));
    await pass(SECOND);
    expect(errors).toEqual([]);
    lift();
    await pass(SECOND);
    expect(errors).toEqual(['invalid_request']);
  });

  test('counts the time that passed under the last core, and with none', async () => {
    const date = vi.spyOn(Date, 'now').mockReturnValue(0);
    const first = await scene();
    first.occupant.setHold(true, GATEWAY);
    first.hook(CALL);
    date.mockReturnValue(500 * SECOND);
    const { keys, hook, pass } = await scene(structuredClone(first.memory.contents()));
    const replies = hook(CALL);
    await pass(39 * SECOND);
    expect([keys, replies]).toEqual([[], []]);
    await pass(31 * SECOND);
    expect([keys, replies]).toEqual([['Esc'], [REFUSED]]);
  });

  test('is refused by an agent that a version without holds started', async () => {
    const { occupant } = await scene({});
    expect(() => occupant.setHold(true, GATEWAY)).toThrow(/older version/);
  });
});

describe('while the user types', () => {
  test('a call waits for a pause of 2 s, and for 20 s at most', async () => {
    const { occupant, show, hook, pass } = await scene();
    show(working('a draft'));
    occupant.typed();
    const paused = hook(CALL);
    await pass(1999);
    expect(paused).toEqual([]);
    await pass(1);
    expect(paused).toEqual([{}]);

    occupant.typed();
    const capped = hook({ ...CALL, call: 'b' });
    for (let second = 0; second < 20; second++) {
      expect(capped).toEqual([]);
      occupant.typed();
      await pass(SECOND);
    }
    expect(capped).toEqual([{}]);
  });

  test.each([
    ['answers a dialog', DIALOG, working('a draft'), 0],
    ['sends the draft', working('a draft'), working(), 300],
  ])('a key that %s is not waited for', async (_, before, after, ms) => {
    const { occupant, show, hook, pass } = await scene();
    show(before);
    occupant.typed();
    show(after);
    const replies = hook(CALL);
    await pass(ms);
    expect(replies).toEqual([{}]);
  });
});
