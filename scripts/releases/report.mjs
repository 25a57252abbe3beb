/** Words what `npm run try-release` found, from the results that Vitest writes as JSON. */
import { stripVTControlCharacters } from 'node:util';

const MARKS = { passed: 'ok', failed: 'BROKE', skipped: 'not run' };
/** A wait on an agent that gives up says what it waited for, then the screen, and then the state as one line of JSON. */
const FAILED_WAIT = /^(?:Error: )?(?<text>.*)\n(?<state>\{"[^\n]*"diagnostics"[^\n]*\})$/s;

/** `status` is Vitest's own, which also tells of an error outside any step. */
export function stepsIn({ testResults: files }, status) {
  // Of the races, all but one are left out on purpose.
  const isDay = ({ name }) => name.endsWith('/day.ts');
  const day = files.filter(isDay).flatMap(({ assertionResults }) => assertionResults.map(stepOf));
  const races = files
    .filter((file) => !isDay(file))
    .flatMap(({ assertionResults }) => assertionResults.filter(({ status }) => status !== 'skipped'))
    .map((result) => stepOf({ ...result, title: 'the race with a slow hook' }));
  const steps = [...day, ...races];
  const messages = files.map(({ message }) => message).filter(Boolean);
  if (messages.length > 0) return { steps, problem: messages.join('\n') };
  if (day.length === 0) return { steps, problem: 'No step ran. Is this agent in test/agents/rig/homes.ts?' };
  if (races.length === 0) {
    return { steps, problem: 'The race did not run. Does vitest.releases.config.ts still name it?' };
  }
  if (status !== 0 && !steps.some(isBroken)) return { steps, problem: 'Something failed outside the steps.' };
  return { steps };
}

function stepOf({ title, status, duration, failureMessages, meta }) {
  const step = { title, status: status in MARKS ? status : 'skipped', seconds: Math.round((duration ?? 0) / 1000) };
  if (status !== 'failed') return step;
  const [message, ...stack] = stripVTControlCharacters(failureMessages[0] ?? '').split('\n    at ');
  const wait = FAILED_WAIT.exec(message)?.groups;
  const place = /test\/(?:releases\/day|agents\/race\.test)\.ts:\d+/.exec(stack.join())?.[0];
  if (wait) return { ...step, place, cause: `It waited in vain for ${wait.text}`, state: JSON.parse(wait.state) };
  return { ...step, place, cause: [message, meta?.screen].filter(Boolean).join('\n'), state: meta?.state };
}

function isBroken({ status }) {
  return status === 'failed';
}

export function hasPassed({ steps, problem }) {
  return !problem && !steps.some(isBroken);
}

function verdictOf({ agent, version, steps, problem }) {
  const broken = steps.filter(isBroken).map(({ title }) => title);
  const verdict = broken.length > 0 ? `broke at ${broken.join(', ')}` : problem ? 'could not be tried' : 'passed';
  return `${agent} ${version}: ${verdict}`;
}

export function describeTrial(trial) {
  const rows = trial.steps.map(({ title, status, seconds }) =>
    `  ${MARKS[status].padEnd(9)}${title.padEnd(28)}${status === 'skipped' ? '' : `${seconds} s`}`.trimEnd(),
  );
  const details = [...trial.steps.filter(isBroken).map(describeBreak), trial.problem].filter(Boolean);
  return `\n${[[verdictOf(trial), ...rows].join('\n'), ...details].join('\n\n')}\n`;
}

function describeBreak({ title, place, cause, state }) {
  const text = cause.trimEnd().replace(/\n{3,}/g, '\n\n');
  const lines = [`Broke at ${title}${place ? ` (${place})` : ''}:`, ...text.split('\n').map((line) => `  | ${line}`)];
  if (!state) return lines.join('\n');
  const { diagnostics, refusal_reasons: reasons, observation_channels: channels } = state;
  const hooks = channels.map((channel) => [channel.state, channel.detail].filter(Boolean).join(': '));
  return [
    ...lines,
    `  Read as ${diagnostics.activity} by the rule ${diagnostics.rule}`,
    `  Hooks: ${hooks.join(', ')}`,
    ...(reasons.length > 0 ? [`  Not ready because: ${reasons.join(', ')}`] : []),
  ].join('\n');
}

export function summarise(trials) {
  return trials.map(verdictOf).join('\n');
}
