import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readScreen, reworded, SCREEN_NAMES, savedScreen, withFrame } from '../../../test/saved-screens.ts';
import { failure } from './conversation.ts';
import { COLLAPSED_PASTE, type Reading, squash, UNRECOGNISED } from './reading.ts';
import { INSTALLABLE, providerById } from './registry.ts';

const EVERY_AGENT = INSTALLABLE.map(({ id }) => id);
/** Those with single captures beside their scenes. */
const AGENTS = ['claude', 'codex', 'kimi', 'opencode'];
const isReady = (reading: Reading) =>
  reading.activity === 'idle' && reading.pendingInput === 'no' && !reading.composer?.text;

describe('the composer', () => {
  test.each([
    ...AGENTS.map((agent) => [`${agent}-draft-glyphs-40x20`, 'one\n────────\n❯ › > three', 'agent']),
    ...AGENTS.map((agent) => [`${agent}-mention-40x20`, 'see @READ', 'completion']),
    ['claude-draft-collapsed-paste-120x40', COLLAPSED_PASTE, 'agent'],
    ['codex-draft-large-paste-120x40', COLLAPSED_PASTE, 'agent'],
    ['kimi-draft-paste-marker-50x20', COLLAPSED_PASTE, 'agent'],
    ['claude-draft-argument-hint-40x20', '/compact', 'agent'],
    ['kimi-draft-argument-hint-40x20', '/compact', 'agent'],
    ['kimi-draft-argument-hint-100x30', '/compact', 'agent'],
    ['claude-slash-menu-120x40', '/mo', 'completion'],
    ['codex-slash-menu-80x24', '/', 'completion'],
    ['kimi-slash-menu-80x24', '/', 'completion'],
    ['claude-permission-parked-draft-80x24', 'a follow-up', 'agent'],
    ['claude-draft-shell-mode-50x20', 'ls', 'elsewhere'],
    ['codex-shell-empty-40x20', '', 'elsewhere'],
    ['codex-browsing-80x24', '', 'elsewhere'],
    ['kimi-btw-panel-120x40', '', 'elsewhere'],
  ])('of %s holds %j and leads to %s', (name = '', text, route) => {
    expect(readScreen(name).composer).toEqual({ text, route, clipped: false });
  });

  test.each(AGENTS)('of %s loses no character where it wraps', (agent) => {
    const pasted = (tens: number) => squash(`${'0123456789'.repeat(tens)} 日本語🙂 é end`);
    expect(squash(readScreen(`${agent}-draft-wrapped-40x20`).composer?.text ?? '')).toBe(pasted(6));
    expect(squash(readScreen(`${agent}-draft-wrapped-200x40`).composer?.text ?? '')).toBe(pasted(30));
  });

  test.each(AGENTS)('of %s is clipped once it scrolls, and its scroll marks are no text', (agent) => {
    const { composer } = readScreen(`${agent}-draft-tall-40x20`);
    expect(composer).toMatchObject({ clipped: true, text: expect.stringMatching(/^(wording\d+\s?)+$/) });
  });
});

describe('the conversation', () => {
  test.each([
    ...AGENTS.map((agent): [string, string[]] => [`${agent}-queued-two-40x20`, ['first queued', 'second queued']]),
    ['claude-permission-rearming-80x24', ['a follow-up']],
    ['codex-steer-pending-50x20', ['use the other folder']],
    ['codex-queued-long-120x40', ['also update the docs', expect.stringMatching(/Then go$/), 'one\ntwo\nthree']],
    ['kimi-todo-queue-draft-120x40', [expect.stringMatching(/please also$/), 'second queued prompt']],
  ])('of %s has its queued prompts', (name, queued) => {
    expect(readScreen(name).queued).toEqual(queued);
  });

  test('has an ending only where that is the newest thing in it', () => {
    const endings: Record<string, string> = {};
    for (const name of SCREEN_NAMES.filter((name) => !savedScreen(name).scripted)) {
      const { ending } = readScreen(name);
      if (ending) endings[name] = ending.errorClass ?? ending.result;
    }
    expect(endings).toEqual({
      'claude-denied-40x20': 'interrupted',
      'claude-interrupted-80x24': 'interrupted',
      'codex-denied-40x20': 'interrupted',
      'codex-error-429-120x40': 'rate_limit',
      'codex-failed-40x20': 'authentication_failed',
      'codex-interrupted-50x20': 'interrupted',
      'codex-refused-100x30': 'prompt_refused',
      'codex-refused-raw-100x30': 'prompt_refused',
      'opencode-refused-100x30': 'prompt_refused',
      'opencode-refused-first-100x30': 'prompt_refused',
      'kimi-failed-40x20': 'authentication_failed',
      'kimi-interrupted-80x24': 'interrupted',
      'kimi-slash-menu-80x24': 'interrupted',
    });
  });

  test.each([
    ['API Error: Request rejected (429) · Mock failure 429', 'rate_limit'],
    ["You've hit your limit · resets 5pm", 'rate_limit'],
    ['Please run /login · API Error: 401', 'authentication_failed'],
    ['API Error: 529 Overloaded', 'server_error'],
    ['API Error: Connection error.', 'unknown'],
  ])('of Claude that ends in %j failed with %s', (message, errorClass) => {
    const { ending } = readScreen('claude-interrupted-80x24', reworded(/^∷ .*/, `∷ ${message}`));
    const words = errorClass === 'rate_limit' ? message : undefined;
    expect(ending).toEqual({ result: 'known_failure', errorClass, words });
  });

  test('takes no port number for a status code', () => {
    expect(failure('stream closed, url: http://localhost:429/v1').errorClass).toBe('unknown');
  });

  test.each([
    ['claude-draft-glyphs-40x20', 'claude-mention-40x20'],
    ['claude-draft-collapsed-paste-120x40', 'claude-slash-menu-120x40'],
    ['codex-idle-fresh-80x24', 'codex-slash-menu-80x24'],
    ['codex-draft-large-paste-120x40', 'codex-mention-popup-120x40'],
    ['codex-working-quiet-80x24', 'codex-working-quiet-draft-80x24'],
    ['kimi-draft-tall-40x20', 'kimi-mention-40x20'],
  ])('is the same in %s and %s, which differ by a draft', (one, other) => {
    const { transcript } = readScreen(one);
    expect(transcript).not.toBe('');
    expect(readScreen(other).transcript).toBe(transcript);
  });

  test.each([
    ['claude-classic-thinking-120x40', '✽ Pondering… (1s', '✢ Beaming… (2s'],
    ['claude-idle-fresh-80x24', '◐ medium · /effort', 'ctrl+g to edit now'],
    ['codex-working-80x24', '◦ Working (0s', '• Working (1m 02s'],
    ['kimi-shell-80x24', '(0s)', '(1s)'],
    ['kimi-thinking-80x24', '⠦', '⠧'],
  ])('of %s holds still when %j turns into %j', (name, from, to) => {
    expect(readScreen(name, reworded(from, to))).toEqual(readScreen(name));
  });

  test('shows background work apart from activity', () => {
    expect(readScreen('kimi-idle-background-agent-120x40')).toMatchObject({ activity: 'idle', background: true });
    expect(readScreen('claude-idle-background-shell-60x24')).toMatchObject({
      activity: 'idle',
      background: true,
    });
    expect(readScreen('claude-background-agent-120x40').background).toBe(true);
    expect(readScreen('claude-working-spinner-80x24').background).toBe(false);
  });
});

test.each([
  ['codex-idle-fresh-80x24', 'state=working:app=codex', null, 'working', 'working'],
  ['codex-idle-fresh-80x24', 'state=done:app=codex', null, 'idle', 'idle'],
  ['codex-working-80x24', 'state=blocked:app=codex:kind=permission', null, 'blocked', null],
  ['codex-plan-confirm-80x24', 'state=done:app=codex', null, 'blocked', 'idle'],
  ['kimi-idle-fresh-80x24', null, '3', 'working', 'working'],
  ['kimi-idle-fresh-80x24', null, null, 'idle', null],
  ['kimi-thinking-80x24', null, '0', 'working', 'idle'],
  ['kimi-approve-bash-80x24', null, '0', 'blocked', 'idle'],
])('%s with status %s and progress %s is %s and signals %s', (name, program, progress, activity, signal) => {
  expect(readScreen(name, () => ({ status: { program, progress } }))).toMatchObject({ activity, signal });
});

describe('no false ready', () => {
  test.each(EVERY_AGENT)('%s has the screens of its scenes', (agent) => {
    expect(SCREEN_NAMES).toContain(`${agent}-scene-shell-40x20`);
  });

  test.each(EVERY_AGENT)('a blank screen of %s is unrecognised', (provider) => {
    const blank = { provider, cols: 80, rows: 24, title: '', ansi: '' };
    expect(withFrame(blank, providerById(provider).read)).toEqual(UNRECOGNISED);
  });

  test.each(SCREEN_NAMES)('%s is not ready when drawn down to any row, unless it is so when whole', (name) => {
    const saved = savedScreen(name);
    const { read } = providerById(saved.provider);
    withFrame(saved, (frame) => {
      const readyAt = frame.lines.flatMap((_, drawn) => {
        const lines = frame.lines.map((row, y) => (y < drawn ? row : ''));
        const cursor = { ...frame.cursor, y: Math.min(frame.cursor.y, drawn) };
        return isReady(read({ ...frame, lines, cursor })) ? [drawn] : [];
      });
      const isEarly = (drawn: number) => drawn <= frame.cursor.y + 1 && frame.lines.slice(drawn).some(Boolean);
      expect(readyAt.filter((drawn) => !isReady(read(frame)) || isEarly(drawn))).toEqual([]);
    });
  });

  test.each(SCREEN_NAMES.filter((name) => savedScreen(name).expect.activity === 'blocked'))(
    '%s is not idle in words that no rule knows, once the composer is gone',
    (name) => {
      const { composer } = readScreen(name);
      const garbled = readScreen(name, reworded(/[a-z]/gi, 'x'));
      // In a screen-reader mode, the composer is known by words too.
      if (composer && !name.includes('-reader-')) expect(garbled.composer).toEqual(composer);
      else expect(garbled.activity).toMatch(/unknown|blocked/);
    },
  );

  test('rows of real screens in any order are read without an error', () => {
    const screens = SCREEN_NAMES.map((name) => withFrame(savedScreen(name), ({ lines }) => lines));
    const rows = fc.array(fc.oneof(fc.constantFrom(...screens.flat()), fc.string()), { maxLength: 30, size: 'max' });
    withFrame(savedScreen('claude-idle-fresh-80x24'), (frame) => {
      const property = fc.property(fc.constantFrom(...EVERY_AGENT), rows, fc.nat(30), (agent, lines, y) => {
        const reading = providerById(agent).read({ ...frame, lines, cursor: { x: 2, y, visible: true } });
        expect(reading.activity !== 'idle' || (reading.composer !== null && reading.dialog === null)).toBe(true);
      });
      fc.assert(property, { seed: 1, numRuns: 2000 });
    });
  });
});
