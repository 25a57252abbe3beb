/** A paste that is cut short, on a fake clock and with a terminal whose input has only so much room. */
import { expect, test } from 'vitest';
import { FakeClock } from '../../../test/support/fake-clock.ts';
import { DEFAULT_SETTINGS } from '../../shared/settings.ts';
import { Occupant } from '../agents/occupant.ts';
import { COLLAPSED_PASTE, UNRECOGNISED } from '../providers/reading.ts';
import { GATEWAY } from '../rights/caller.ts';
import { Memory } from '../store/memory.ts';
import { Writer } from '../terminal/writer.ts';
import { Admission } from './admission.ts';

const LONG = 'x'.repeat(5000);
const CLOSED = /x…\x1b\[201~$/;
const SENDER = { caller: GATEWAY, source: 'direct' };

/** With no text, the composer is out of view. */
function frameWith(text: string | null) {
  const composer = text === null ? null : { text, clipped: false, route: 'agent' };
  const reading = { ...UNRECOGNISED, rule: 'idle', activity: 'idle', pendingInput: 'no', composer };
  return { reading, lines: [text], title: '', bracketedPaste: true };
}

async function startAgent({ preface = undefined, isTyped = false } = {}) {
  const clock = new FakeClock();
  const kernel = { room: Infinity, written: '', isRead: true, isInLineMode: false, foreground: 1 };
  const provider = {
    isAgent: true,
    keys: { submit: '\r' },
    read: (frame) => frame.reading,
    hookReader: () => () => [],
    preface,
  };
  const events = [];
  /** What the keeper has now, and what it had when the kernel last took any input. */
  const saved = { now: {}, atWrite: {} };

  function startCore(inherited?: Record<string, unknown>) {
    const saveNow = () => {
      if (memory === core.memory) saved.now = structuredClone(memory.contents());
    };
    const memory = new Memory(inherited, () => queueMicrotask(saveNow));
    const write = (bytes: Uint8Array) => {
      const taken = memory === core.memory ? Math.min(kernel.room, bytes.length) : 0;
      if (taken > 0) saved.atWrite = saved.now;
      kernel.room -= taken;
      kernel.written += Buffer.from(bytes.subarray(0, taken));
      return taken;
    };
    const writer = new Writer({ write }, clock, () => occupant.refresh());
    const terminal = {
      admissionFor: (target, kept) => new Admission(target, writer, kept),
      get hasWrittenAll() {
        return writer.idle;
      },
      inputAdvancedAt: 0,
      settled: true,
      hasReadInput: () => kernel.room > 0 && kernel.isRead,
      isCurrent: () => true,
      isInLineMode: () => kernel.isInLineMode,
      foregroundGroup: () => kernel.foreground,
      watchReaders: () => () => true,
    };
    const report = (event) => memory === core.memory && events.push(event);
    const services = { clock, timings: () => DEFAULT_SETTINGS.timings, mayHaveHook: () => false, report, changed() {} };
    const program = { invocation: { env: {} }, group: 1, isReachable: () => true, isTyped };
    const occupant = new Occupant(provider, program, terminal, { ...services, saveNow }, memory);
    return { memory, writer, occupant };
  }

  let core = startCore();
  const agent = {
    clock,
    kernel,
    admission: () => core.occupant.admission,
    reasons: () => core.occupant.admission.verdict('if_no_pending').reasons.map(({ fact }) => fact),
    lastChange: () => events.findLast(({ kind }) => kind === 'submission_changed'),
    type: () => core.occupant.typed(),
    send: (prompt: string) =>
      core.occupant.admission.submit({ prompt, admission_policy: 'if_no_pending' }, SENDER).catch((error) => error),
    show(text: string | null) {
      core.occupant.see(frameWith(text));
      return clock.pass(15_000);
    },
    /** The core dies in the very step of its last write, so nothing since that write was saved. */
    crashInLastWrite(text = '') {
      core = startCore(saved.atWrite);
      core.occupant.carryOn(frameWith(text), { crashed: true });
    },
    /** `reply` answers a query in the output that waited for the next core. */
    crash(text = '', reply = '') {
      core = startCore(structuredClone(core.memory.contents()));
      if (reply) core.writer.send(reply);
      core.occupant.carryOn(frameWith(text), { crashed: true });
    },
  };
  await agent.show('');
  return agent;
}

async function halfPasted() {
  const agent = await startAgent();
  agent.kernel.room = 1000;
  void agent.send(LONG);
  await agent.clock.pass(100);
  return agent;
}

const CUT = { state: 'unconfirmed', reason: 'cut_short' };

test('after a crash the part is closed, and no prompt joins it, even before it is drawn', async () => {
  const agent = await halfPasted();
  agent.kernel.room = Infinity;
  agent.crash();
  await agent.clock.pass(15_000);
  expect([agent.lastChange(), agent.reasons()]).toMatchObject([CUT, ['paste.cut_short=true']]);
  expect((await agent.send('The next one.')).message).toMatch(/only part of an earlier prompt/i);
  await agent.show(COLLAPSED_PASTE);
  expect(agent.reasons()).toEqual(['surface.editing_input=yes']);
  expect(agent.kernel.written).toMatch(CLOSED);
  agent.type();
  await agent.show('');
  expect([agent.lastChange(), agent.reasons()]).toMatchObject([CUT, []]);
});

test('no prompt joins the part after a crash in the step that began its paste', async () => {
  const agent = await halfPasted();
  agent.kernel.room = Infinity;
  agent.crashInLastWrite();
  await agent.show('');
  void agent.send('The next one.');
  await agent.clock.pass(100);
  await agent.show(COLLAPSED_PASTE);
  expect(agent.kernel.written.slice(-40)).toMatch(CLOSED);
});

test('a prompt is not resumed after a crash in the step that began its second paste', async () => {
  const agent = await startAgent({ preface: () => 'Preface. ' });
  agent.kernel.room = 1000;
  void agent.send(LONG);
  await agent.clock.pass(10);
  await agent.show('Preface.');
  agent.kernel.room = Infinity;
  agent.crashInLastWrite('Preface.');
  await agent.show('Preface.');
  expect([agent.lastChange(), agent.admission().parked]).toMatchObject([CUT, null]);
});

test('the part is given up though other input waits behind it', async () => {
  const agent = await halfPasted();
  agent.crash('', '\x1b[1;1R');
  agent.kernel.room = Infinity;
  await agent.clock.pass(1000);
  await agent.show(COLLAPSED_PASTE);
  expect([agent.lastChange(), agent.admission().parked]).toMatchObject([CUT, null]);
});

test('a resume that a second crash cuts short is not resumed again', async () => {
  const agent = await startAgent({ preface: () => 'Preface. ' });
  void agent.send(LONG);
  await agent.clock.pass(10);
  agent.crash('Preface.');
  await agent.show('Preface.');
  agent.kernel.room = 1000;
  agent
    .admission()
    .resume(SENDER)
    .catch(() => {});
  await agent.clock.pass(100);
  agent.kernel.room = Infinity;
  agent.crash('Preface.');
  await agent.show(`Preface. ${COLLAPSED_PASTE}`);
  expect([agent.lastChange(), agent.admission().parked]).toMatchObject([CUT, null]);
  expect(agent.kernel.written).toMatch(CLOSED);
});

test('a typed agent that is suspended before it has read the end gets another after fg', async () => {
  const agent = await startAgent({ isTyped: true });
  const refused = agent.send(LONG);
  await agent.clock.pass(0);
  Object.assign(agent.kernel, { written: 'x', foreground: 2 });
  await agent.show('');
  expect([(await refused).code, agent.lastChange(), agent.kernel.written]).toMatchObject(['unavailable', CUT, 'x']);
  agent.type();
  agent.kernel.foreground = 1;
  await agent.clock.pass(1000);
  expect([agent.lastChange(), agent.kernel.written]).toMatchObject([CUT, expect.stringMatching(CLOSED)]);
});

test('a typed agent that is suspended after a crash, with the end still unread, does not have its part parked', async () => {
  const agent = await startAgent({ isTyped: true });
  void agent.send(LONG);
  await agent.clock.pass(0);
  agent.kernel.isRead = false;
  agent.crash();
  await agent.clock.pass(100);
  agent.kernel.foreground = 2;
  await agent.show(null);
  Object.assign(agent.kernel, { isRead: true, foreground: 1 });
  await agent.clock.pass(1000);
  await agent.show(COLLAPSED_PASTE);
  expect([agent.lastChange(), agent.admission().parked]).toMatchObject([CUT, null]);
});

test("a typed agent's prompt is not parked after a crash in the step that pressed its Enter", async () => {
  const agent = await startAgent({ isTyped: true });
  void agent.send(LONG);
  await agent.clock.pass(0);
  void agent.show(COLLAPSED_PASTE);
  expect(agent.kernel.written.at(-1)).toBe('\r');
  agent.kernel.isRead = false;
  agent.crashInLastWrite(COLLAPSED_PASTE);
  await agent.clock.pass(0);
  expect(agent.admission().parked).toBeNull();
});

test('keys are refused, with the reason, for as long as the paste cannot be closed', async () => {
  const agent = await halfPasted();
  Object.assign(agent.kernel, { room: Infinity, isInLineMode: true });
  agent.crash();
  await expect(agent.admission().sendKeys(['\x03'], GATEWAY)).rejects.toThrow(/only part of an earlier prompt/i);
  expect(agent.kernel.written).toMatch(/x$/);
});
