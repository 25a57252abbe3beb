/** How `npm run try-release` chooses releases, and words what broke. */
import { expect, test } from 'vitest';
import { parseRequest } from '../scripts/releases/choose.mjs';
import { describeTrial, hasPassed, stepsIn } from '../scripts/releases/report.mjs';

const registry = {
  newestVersion: (_agent: string, tag = 'latest') => (tag === 'latest' ? '1.0.9' : '2.0.0-beta'),
  versionsSince: (agent: string) => (agent === 'kimi' ? [] : ['1.0.1', '1.0.2', '1.0.5', '1.0.7', '1.0.9']),
};
const chosen = (line: string) =>
  parseRequest(line.split(' ').filter(Boolean), registry).releases.map(({ agent, version }) => `${agent}@${version}`);

test.each([
  ['claude@2.1.300 codex@latest gemini pi@next', 'claude@2.1.300 codex@1.0.9 gemini@1.0.9 pi@2.0.0-beta'],
  ['codex --since 2026-10-01', 'codex@1.0.1 codex@1.0.5 codex@1.0.9'],
  ['codex kimi --since 2026-10-01 --spread 2', 'codex@1.0.1 codex@1.0.9 kimi@1.0.9'],
  ['codex --since 2026-10-01 --spread 1', 'codex@1.0.9'],
])('`%s` tries %s', (line, releases) => {
  expect(chosen(line).join(' ')).toBe(releases);
});

test('with no arguments, the newest release of every agent is tried', () => {
  expect(chosen('')).toEqual(expect.arrayContaining(['claude@1.0.9', 'opencode@1.0.9', 'qwen@1.0.9']));
});

test.each([
  ['cursor', /no agent "cursor"/],
  ['--since October', /takes a date/],
  ['--spread 2', /needs --since/],
  ['--since 2026-10-01 --spread 0', /takes a number/],
])('`%s` is refused', (line, reason) => {
  expect(() => chosen(line)).toThrow(reason);
});

const STATE = {
  refusal_reasons: ["turn.phase='unknown'"],
  observation_channels: [{ state: 'active', detail: null }],
  diagnostics: { activity: 'unknown', rule: 'codex.overlay' },
};
const passed = (title: string) => ({ title, status: 'passed', duration: 1000 });
const RACE = { name: '/test/agents/race.test.ts', assertionResults: [passed('never…'), { status: 'skipped' }] };

function trial(day: object[], status: number, others = [RACE]) {
  const testResults = [{ name: '/test/releases/day.ts', assertionResults: day }, ...others];
  return { agent: 'codex', version: '1.0.9', ...stepsIn({ testResults }, status) };
}

test.each([
  ['a wait', { failureMessages: [`Error: () => ready\nA new menu\n${JSON.stringify(STATE)}\n    at until`] }],
  ['an assertion', { failureMessages: ['AssertionError: no'], meta: { screen: 'A new menu', state: STATE } }],
])('%s that fails is reported with its step, its screen and its rule', (_, failure) => {
  const broken = trial([passed('start'), { title: 'allow', status: 'failed', ...failure }], 1);
  expect(hasPassed(broken)).toBe(false);
  expect(describeTrial(broken)).toMatch(/codex 1\.0\.9: broke at allow.*\| A new menu.*by the rule codex\.overlay/s);
});

test('a release passes only if its steps and its race all ran, with no other error', () => {
  const day = [passed('start'), passed('allow')];
  expect([trial(day, 0), trial([], 0), trial(day, 0, []), trial(day, 1)].map(hasPassed)).toEqual([
    true,
    false,
    false,
    false,
  ]);
});
