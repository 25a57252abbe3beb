/** Tracking through whole scenes: readings and hooks go into a real occupant, on a fake clock. */
import { describe, expect, test } from 'vitest';
import { FakeClock } from '../../../test/support/fake-clock.ts';
import { PERMISSION_OPTIONS } from '../../shared/decisions.ts';
import { DEFAULT_SETTINGS } from '../../shared/settings.ts';
import { Admission } from '../admission/admission.ts';
import { Prompt } from '../admission/prompt.ts';
import { Submission } from '../admission/submission.ts';
import { UNRECOGNISED } from '../providers/reading.ts';
import { GATEWAY } from '../rights/caller.ts';
import { Occupant } from './occupant.ts';

const IDLE = {
  rule: 'idle',
  activity: 'idle',
  pendingInput: 'no',
  composer: { text: '', clipped: false, route: 'agent' },
};
const WORKING = { ...IDLE, rule: 'working', activity: 'working' };
const dialog = (detail: string, kind = 'permission') => ({
  rule: 'dialog',
  activity: 'blocked',
  dialog: { kind, title: '', detail, choices: [], armed: true },
});
const PROMPT = { kind: 'prompt_submitted', text: 'go' };
const STOP = { kind: 'turn_ended', result: 'success', errorClass: null, message: null, background: null };
const asking = (call: string, rest = {}) => ({
  kind: 'call_asking',
  call,
  ask: { kind: 'permission', title: '', detail: call, subject: call, format: 'command', options: PERMISSION_OPTIONS },
  reply: null,
  ...rest,
});

async function scene({ hooks = true, announcesStart = false } = {}) {
  const clock = new FakeClock();
  const events = [];
  const provider = {
    isAgent: true,
    announcesStart,
    keys: { submit: '\r' },
    read: (frame) => frame.reading,
    hookReader: () => (event) => [{ session: 's', turn: null, subagent: null, ...event.valueOf() }],
    shows: (shown, ask) => shown.detail.startsWith(ask.subject),
  };
  const terminal = {
    admissionFor: (target, memory) => new Admission(target, null, memory),
    hasWrittenAll: true,
    hasReadInput: () => true,
    settled: true,
    isCurrent: () => true,
    isInLineMode: () => false,
    foregroundGroup: () => 1,
  };
  const occupant = new Occupant(provider, { invocation: {}, group: 1, isReachable: () => true }, terminal, {
    clock,
    timings: () => DEFAULT_SETTINGS.timings,
    mayHaveHook: () => false,
    report: (event) => events.push(event),
    changed: () => {},
  });
  const state = () => occupant.tracker.state(clock.now());
  const self = {
    occupant,
    state,
    pass: (ms: number) => clock.pass(ms),
    show: (reading: object, paint = '') =>
      occupant.see({ reading: { ...UNRECOGNISED, ...reading }, lines: [paint], title: '', bracketedPaste: true }),
    hook: (event: object | null, signal = new AbortController().signal) => occupant.hook(event, signal),
    refusals: (policy = 'ready_only') => occupant.admission.verdict(policy).reasons.map(({ fact }) => fact),
    channel: () => state().observation_channels[0].state,
    decisions: () =>
      occupant.decisions.pending.map(({ request, dialog }) => request?.call ?? `screen:${dialog.detail}`),
    ends: () =>
      events.filter(({ kind }) => kind === 'turn_ended').map(({ result, source }) => `${result} by ${source}`),
  };
  if (hooks) await self.hook({ kind: 'session_started' });
  self.show(IDLE);
  await clock.pass(1000);
  return self;
}

describe('stability', () => {
  test('a moving screen is settling, never busy', async () => {
    const { show, state, refusals, pass } = await scene();
    show({ ...IDLE, transcript: 'more' });
    expect([state().turn.phase, refusals()]).toEqual(['ready', ['stability.stable=false']]);
    await pass(999);
    show({ ...IDLE, transcript: 'more' }, 'a clock ticks');
    await pass(1);
    expect(refusals()).toEqual([]);
  });

  test('300 ms is enough after a hook ended the turn', async () => {
    const { hook, refusals, pass } = await scene();
    await hook(PROMPT);
    await hook(STOP);
    await pass(299);
    expect(refusals()).toContain('stability.stable=false');
    await pass(1);
    expect(refusals()).toEqual([]);
  });
});

describe('a turn that a hook opened', () => {
  test('is never ended by a quiet screen, which shows as a conflict', async () => {
    const { hook, state, refusals, pass } = await scene();
    await hook(PROMPT);
    await pass(600_000);
    expect(refusals()).toEqual(["hook.turn_phase='active'"]);
    expect(state().diagnostics.hook_conflict_reasons).toEqual(['hook_active_screen_idle']);
    expect(refusals('if_no_pending')).toEqual([]);
  });

  test('ends at a new error row, but not at the one left by the turn before', async () => {
    const { hook, show, state, ends, pass } = await scene();
    const failed = { ...IDLE, ending: { result: 'known_failure', errorClass: 'rate_limit' }, transcript: 'Error' };
    show(failed);
    await hook(PROMPT);
    expect(ends()).toEqual([]);
    show({ ...WORKING, transcript: 'go' });
    show(failed);
    await pass(500);
    expect(state().last_turn).toEqual({ result: 'known_failure', source: 'screen', error_class: 'rate_limit' });
  });

  test('ends when the status signal stays idle for 500 ms, and not when it flickers', async () => {
    const { hook, show, ends, pass } = await scene();
    await hook(PROMPT);
    for (const rest of [499, 499, 500]) {
      expect(ends()).toEqual([]);
      show({ ...WORKING, signal: 'working' });
      show({ ...IDLE, signal: 'idle' });
      await pass(rest);
    }
    expect(ends()).toEqual(['interrupted by status']);
  });

  test('ends when its waiting permission hook is cancelled', async () => {
    const { hook, ends, decisions, pass } = await scene();
    const connection = new AbortController();
    await hook(PROMPT);
    const reply = hook(asking('a', { reply: () => ({ allowed: true }) }), connection.signal);
    connection.abort();
    await pass(500);
    expect([await reply, decisions(), ends()]).toEqual([{}, [], ['interrupted by cancelled_hook']]);
  });

  test('leaves no decision behind for a permission hook that was cancelled before it was heard', async () => {
    const { hook, decisions } = await scene();
    await hook(PROMPT);
    const reply = await hook(asking('a', { reply: () => ({ allowed: true }) }), AbortSignal.abort());
    expect([reply, decisions()]).toEqual([{}, []]);
  });

  test('is not reopened by a call whose hook was on its way when it was interrupted', async () => {
    const { hook, show, state } = await scene();
    await hook(PROMPT);
    show({ ...IDLE, ending: { result: 'interrupted', errorClass: null }, transcript: 'Interrupted' });
    await hook({ kind: 'call_starting', call: 'a', asks: null });
    expect(state().turn.phase).toBe('ready');
  });

  test('outlasts three sub-agents, and ends once', async () => {
    const { hook, state, ends, pass } = await scene();
    await hook(PROMPT);
    for (const subagent of 'abc') await hook({ kind: 'subagent_started', subagent });
    for (const subagent of 'abc') {
      expect(state()).toMatchObject({ work: 'pending', turn: { phase: 'active' } });
      await hook({ ...STOP, subagent });
      await hook({ kind: 'subagent_ended', subagent });
    }
    await hook(STOP);
    await pass(300);
    expect([state().work, ends()]).toEqual(['clear', ['success by hook']]);
  });

  test('is not reopened or ended again by hooks that come late or twice', async () => {
    const { hook, state, ends, pass } = await scene();
    for (const event of [STOP, PROMPT, STOP]) await hook({ ...event, turn: '1' }).then(() => pass(300));
    expect([state().turn.phase, ends()]).toEqual(['ready', ['success by hook']]);
    await hook({ ...PROMPT, turn: '2' });
    await hook({ ...STOP, turn: '1' });
    expect(state().turn.phase).toBe('active');
  });
});

test('a command holds prompts back until the screen shows its result, whatever the hooks say', async () => {
  const { occupant, hook, show, refusals, pass } = await scene();
  occupant.tracker.expect('command');
  await hook({ kind: 'session_started', session: 'new' });
  await pass(5000);
  expect(refusals()).toContain('surface.ready_posture=no');
  show({ ...IDLE, transcript: 'Started a new session.' });
  await pass(1500);
  expect(refusals()).toEqual([]);
});

test.for([
  ['command', 'active'],
  ['turn', 'stale'],
] as const)('a %s that shows work and runs no hook leaves the hooks %s', async ([what, state]) => {
  const { occupant, show, channel, ends, pass } = await scene();
  await pass(10_000);
  occupant.tracker.expect(what);
  show(WORKING);
  await pass(2000);
  show({ ...IDLE, transcript: 'Compressed.' });
  await pass(5000);
  expect([ends(), channel()]).toEqual([['success by screen'], state]);
});

test('background work and compaction leave admission open', async () => {
  const { hook, state, refusals, pass } = await scene();
  await hook(PROMPT);
  await hook({ ...STOP, background: true });
  await hook({ kind: 'compaction_started' });
  await pass(300);
  expect([state().work, refusals()]).toEqual(['pending', []]);
});

test('a prompt that is parked after its Enter stops counting as a turn at once, since no frame or timer need follow', async () => {
  const { occupant, show, state } = await scene();
  show({ ...IDLE, composer: { ...IDLE.composer, text: 'go' } });
  const submission = new Submission(new Prompt('go', occupant.provider, GATEWAY), occupant, false);
  submission.entered(occupant.clock.now());
  expect(state().turn.phase).toBe('active');
  submission.park('deadline');
  expect(state().turn.phase).toBe('ready');
});

describe('a screen that is stuck on working', () => {
  test('recovers after 20 s, with no success recorded', async () => {
    const { show, state, refusals, pass } = await scene({ hooks: false });
    show(WORKING);
    await pass(19_999);
    expect(state().turn.phase).toBe('active');
    await pass(1);
    expect([refusals(), state().last_turn.result, state().diagnostics.recovered]).toEqual([[], 'none', true]);
  });

  test('does not recover where work need not move', async () => {
    const { show, state, pass } = await scene({ hooks: false });
    show({ ...WORKING, workMayStandStill: true });
    await pass(60_000);
    expect(state().turn.phase).toBe('active');
  });

  test('still refuses over pending input', async () => {
    const { show, refusals, pass } = await scene({ hooks: false });
    show({ ...WORKING, pendingInput: 'yes' });
    await pass(20_000);
    expect(refusals()).toEqual(['surface.pending_input=yes']);
  });

  test('does not recover while its spinner turns, or while hooks hold the turn open', async () => {
    const [spinning, hooked] = [await scene({ hooks: false }), await scene()];
    await hooked.hook(PROMPT);
    hooked.show(WORKING);
    await hooked.pass(60_000);
    for (const glyph of '◐◓◑◒') {
      spinning.show(WORKING, glyph);
      await spinning.pass(15_000);
    }
    expect([spinning.state().turn.phase, hooked.state().turn.phase]).toEqual(['active', 'active']);
  });
});

describe('the hook channel', () => {
  test('goes through its states, each for its cause', async () => {
    const { hook, show, channel, pass, occupant } = await scene({ hooks: false });
    const causes = {
      unavailable: () => {},
      untrusted_workspace: () => show(dialog('~/demo', 'trust')),
      stale: async () => {
        for (const reading of [IDLE, WORKING, IDLE]) show(reading);
        await pass(500);
      },
      error: () => hook(null).catch(() => {}),
      active: () => hook({ kind: 'session_started' }),
      stopped: () => occupant.end(),
    };
    for (const [state, cause] of Object.entries(causes)) {
      await cause();
      expect(channel()).toBe(state);
    }
  });

  test('gates only while it is active', async () => {
    const { hook, refusals, pass } = await scene();
    await hook(PROMPT);
    await hook(null).catch(() => {});
    await pass(1000);
    expect(refusals()).toEqual([]);
  });

  test("stays active when the old conversation's end comes after the new one's start", async () => {
    const { hook, channel } = await scene();
    await hook({ kind: 'session_started', session: 'new' });
    await hook({ kind: 'session_ended', session: 's' });
    expect(channel()).toBe('active');
  });
});

describe('a decision', () => {
  test('that no dialog follows goes once its own command is newly seen running, for more than a frame', async () => {
    const { hook, show, decisions, pass } = await scene();
    await hook(PROMPT);
    for (const call of ['old', 'new']) await hook({ kind: 'call_starting', call, asks: null, subject: call });
    show({ ...WORKING, running: ['old'] });
    for (const call of ['old', 'new']) await hook(asking(call));
    show({ ...WORKING, running: ['old', 'new'] });
    show({ ...WORKING, activity: 'blocked' });
    await pass(500);
    expect(decisions()).toEqual(['old', 'new']);
    show({ ...WORKING, running: ['old', 'new'] });
    await pass(500);
    expect(decisions()).toEqual(['old']);
  });

  test.for(['hook', 'screen'])('is one, whichever sighting comes first: the %s', async (first) => {
    const { hook, show, decisions } = await scene();
    const sightings = [() => hook(asking('a')), () => show(dialog('a')), () => hook(asking('a'))];
    for (const sight of first === 'hook' ? sightings : sightings.slice(1)) await sight();
    expect(decisions()).toEqual(['a']);
  });

  test("outlives an unknown screen and the parent's Stop, and goes with its dialog", async () => {
    const { hook, show, decisions } = await scene();
    await hook(asking('a', { subagent: 'worker' }));
    await hook(STOP);
    show(dialog('a'));
    show({});
    expect(decisions()).toEqual(['a']);
    show(dialog('b'));
    expect(decisions()).toEqual(['screen:b']);
    show(IDLE);
    expect(decisions()).toEqual([]);
  });

  test('does not take over a dialog that could be another request', async () => {
    const { hook, show, decisions, occupant } = await scene();
    const fetching = (call: string) => ({ ...asking(call), ask: { ...asking(call).ask, subject: 'fetch' } });
    await hook(fetching('a'));
    show(dialog('fetch a'));
    await hook(fetching('b'));
    show(dialog('fetch b'));
    expect([decisions(), occupant.decisions.onScreen.request]).toEqual([['b', 'screen:fetch b'], null]);
  });

  test('that never got its dialog goes with its interrupted turn', async () => {
    const { hook, show, decisions, pass } = await scene();
    await hook(asking('a', { subagent: 'worker' }));
    show({ ...IDLE, ending: { result: 'interrupted', errorClass: null } });
    expect(decisions()).toEqual(['a']);
    await pass(2000);
    expect(decisions()).toEqual([]);
  });

  test('is not opened by a request that comes after its own result', async () => {
    const { hook, decisions } = await scene();
    await hook({ kind: 'call_settled', call: 'a' });
    await hook(asking('a'));
    expect(decisions()).toEqual([]);
  });

  test('does not come back while its answered dialog is being erased', async () => {
    const { hook, show, decisions, refusals } = await scene();
    await hook(asking('a'));
    show(dialog('a'));
    await hook({ kind: 'call_settled', call: 'a' });
    expect([decisions(), refusals('always')]).toEqual([[], expect.arrayContaining(['screen.dialog=true'])]);
  });

  test('that the agent reviews by itself holds prompts back, and its hook returns at once', async () => {
    const { hook, refusals, occupant } = await scene();
    expect(await hook(asking('a'))).toEqual({});
    expect(refusals('always')).toContain('decision.pending=true');
    expect(occupant.decisions.pending).toMatchObject([{ dialog: null, waitingHook: null }]);
    await hook({ kind: 'call_settled', call: 'a' });
    expect(refusals('always')).toEqual([]);
  });

  test('lets its hook go with no answer when the agent exits', async () => {
    const { hook, occupant } = await scene();
    const reply = hook(asking('a', { reply: () => ({ allowed: true }) }));
    occupant.end();
    expect(await reply).toEqual({});
  });
});

describe('an agent that announces its start', () => {
  test('is not ready on its composer alone', async () => {
    const { hook, refusals, pass } = await scene({ hooks: false, announcesStart: true });
    await pass(5000);
    expect(refusals()).toEqual(['stability.stable=false']);
    await hook({ kind: 'session_started' });
    await pass(1000);
    expect(refusals()).toEqual([]);
  });

  test('is ready in the end if no hook comes', async () => {
    const { refusals, pass } = await scene({ hooks: false, announcesStart: true });
    await pass(14_000);
    expect(refusals()).toEqual([]);
  });
});

describe('a hook that also ends failed turns', () => {
  const FAILED = { ending: { result: 'known_failure', errorClass: 'rate_limit' }, transcript: 'an error' };

  test.each([
    ['a composer at rest', IDLE, ['success by hook']],
    ['an error', { ...IDLE, ...FAILED }, ['known_failure by screen']],
    ['an error above a spinner', { ...WORKING, ...FAILED }, ['known_failure by screen']],
    ['a screen that no rule knows', {}, ['success by hook']],
    ['a spinner', WORKING, []],
  ])('is followed by %s', async (_, reading, expected) => {
    const { hook, show, ends, pass } = await scene();
    await hook(PROMPT);
    show(WORKING);
    await hook({ ...STOP, mayHaveFailed: true });
    expect(ends()).toEqual([]);
    show(reading);
    await pass(500);
    expect(ends()).toEqual(expected);
  });

  test('leaves no moment of readiness before a queued prompt starts', async () => {
    const { hook, show, ends, state, pass } = await scene();
    await hook(PROMPT);
    show({ ...WORKING, pendingInput: 'yes' });
    await hook({ ...STOP, mayHaveFailed: true });
    show(IDLE);
    await pass(2999);
    expect([ends(), state().turn.phase]).toEqual([['success by hook'], 'active']);
    await pass(1);
    expect(state().turn.phase).toBe('ready');
  });

  test('stands when the next prompt comes first', async () => {
    const { hook, show, ends, state } = await scene();
    await hook(PROMPT);
    show(WORKING);
    await hook({ ...STOP, mayHaveFailed: true });
    await hook(PROMPT);
    expect([ends(), state().diagnostics.hook_turn_phase]).toEqual([['success by hook'], 'active']);
  });
});

describe('dialogs that take turns', () => {
  async function twoRequests() {
    const self = await scene();
    const released = [];
    self.show(WORKING);
    for (const call of 'ab') void self.hook(asking(call, { replacesDialog: true })).then(() => released.push(call));
    await self.pass(100);
    return { ...self, released };
  }

  test('the second waits for as long as the first is up, and through a repaint', async () => {
    const { show, pass, released, decisions } = await twoRequests();
    show(dialog('a'));
    await pass(60_000);
    show({});
    await pass(100);
    expect([released, decisions()]).toEqual([['a'], ['a', 'b']]);
    show(WORKING);
    await pass(1);
    expect([released, decisions()]).toEqual([['a', 'b'], ['b']]);
  });

  test('a request that no card describes waits its turn too, and then behind the fence', async () => {
    const { occupant, hook, show, pass } = await scene();
    let released = false;
    show(dialog('a'));
    void hook({ kind: 'call_starting', call: 'b', asks: null, replacesDialog: true }).then(() => (released = true));
    await pass(60_000);
    const lift = occupant.fence.raise();
    show(WORKING);
    await pass(100);
    expect(released).toBe(false);
    lift();
    await pass(1);
    expect(released).toBe(true);
  });

  test('one that is never seen does not hold the other for ever', async () => {
    const { pass, released } = await twoRequests();
    await pass(5000);
    expect(released).toEqual(['a', 'b']);
  });

  test('none is held once the agent has gone', async () => {
    const { occupant, pass, released } = await twoRequests();
    occupant.end();
    await pass(1);
    expect(released).toEqual(['a', 'b']);
  });
});

describe('a refusal that the screen shows before its hook tells of it', () => {
  const REFUSED = { kind: 'turn_ended', result: 'known_failure', errorClass: 'prompt_refused', message: 'No' };
  const SHOWN = { ...IDLE, transcript: 'No', ending: { result: 'known_failure', errorClass: 'prompt_refused' } };

  test('ends one turn, and the next prompt has a turn of its own', async () => {
    const { hook, show, ends, state } = await scene();
    await hook(PROMPT);
    show(SHOWN);
    await hook(REFUSED);
    await hook(PROMPT);
    expect([ends(), state().diagnostics.hook_turn_phase]).toEqual([['known_failure by screen'], 'active']);
  });

  test('does not end the next turn, which the screen has begun meanwhile', async () => {
    const { hook, show, ends, pass } = await scene();
    await hook(PROMPT);
    show(SHOWN);
    await pass(1000);
    show(WORKING);
    await hook(REFUSED);
    await hook(PROMPT);
    await hook(STOP);
    show(IDLE);
    await pass(1000);
    expect(ends()).toEqual(['known_failure by screen', 'success by hook']);
  });
});

describe('an ending on screen that was there before the turn', () => {
  const OLD = { ...IDLE, transcript: 'refused', ending: { result: 'known_failure', errorClass: 'prompt_refused' } };

  async function rewound() {
    const self = await scene();
    self.show(OLD);
    self.show({ ...WORKING, transcript: 'refused, and the next prompt' });
    await self.hook(PROMPT);
    return self;
  }

  test("is not the turn's when an interrupt takes the prompt off the screen again", async () => {
    const [byUser, byUs] = [await rewound(), await rewound()];
    byUser.show(OLD);
    await byUser.hook({ ...STOP, result: 'interrupted' });
    byUs.occupant.tracker.turns.stoppedBy('screen');
    byUs.show(OLD);
    await byUs.pass(500);
    expect([byUser.ends(), byUs.ends()]).toEqual([['interrupted by hook'], ['interrupted by screen']]);
  });

  test("is not the turn's though its prompt was drawn while the agent still looked idle", async () => {
    const { show, hook, ends } = await scene();
    show(OLD);
    show({ ...IDLE, transcript: 'refused, and the next prompt' });
    await hook(PROMPT);
    show({ ...WORKING, transcript: 'refused, and the next prompt' });
    show(OLD);
    await hook({ ...STOP, result: 'interrupted' });
    expect(ends()).toEqual(['interrupted by hook']);
  });

  test("is not the turn's after our interrupt key, though it comes back wrapped otherwise", async () => {
    const { occupant, show, pass, ends } = await rewound();
    occupant.tracker.turns.stoppedBy('screen');
    show({ ...OLD, transcript: 'ref\nused' });
    await pass(500);
    expect(ends()).toEqual(['interrupted by screen']);
  });

  test('is the same failure again if nothing says otherwise', async () => {
    const { show, pass, ends } = await rewound();
    show(OLD);
    await pass(500);
    expect(ends()).toEqual(['known_failure by screen']);
  });
});
