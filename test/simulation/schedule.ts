/** Plays one random schedule of callers, user keys and agent behaviour, and says which promises were broken. */
import { answer } from '../../src/main/admission/answer.ts';
import { WINDOW } from '../../src/main/admission/caller.ts';
import { AdmissionPolicy } from '../../src/shared/prompts.ts';
import { Refusal } from '../../src/shared/refusal.ts';
import { SimulatedAgent, USER } from './agent.ts';

const STEPS = 30;
const SENDER = { caller: WINDOW, source: 'direct' } as const;

/** A seeded source of whole numbers from 0 to `most` (mulberry32). */
function numbers(seed: number) {
  let state = seed;
  return (most: number) => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) % (most + 1);
  };
}

export async function play(seed: number) {
  const upTo = numbers(seed);
  const pick = <T>(choices: readonly T[]) => choices[upTo(choices.length - 1)];
  const agent = new SimulatedAgent(upTo);
  const { clock, occupant, violations } = agent;
  const { admission } = occupant;
  const prompts = new Map<string, { id?: string; outcome: string }>();

  const unlessRefused = (error: unknown) => {
    if (!(error instanceof Refusal)) violations.push(`threw ${error}`);
  };

  async function prompt() {
    const text = `prompt ${prompts.size}.`;
    const record: { id?: string; outcome: string } = { outcome: 'unanswered' };
    const requestedAt = clock.now();
    prompts.set(text, record);
    try {
      const request = {
        prompt: text,
        admission_policy: pick(AdmissionPolicy.options),
        submit_delay_ms: pick([0, 0, 300, 2000]),
      };
      const { id, state } = await admission.submit(request, SENDER);
      Object.assign(record, { id, outcome: state });
    } catch (error) {
      unlessRefused(error);
      Object.assign(record, {
        id: error.details?.submission_id,
        outcome: error.details?.paste_delivered ? 'pasted' : 'refused',
      });
    }
    if (clock.now() - requestedAt > 5000) violations.push(`the reply to "${text}" took over 5 s`);
  }

  function answerCard() {
    const [decision] = occupant.decisions.pending;
    if (decision) answer(occupant, decision, 'allow', WINDOW).catch(unlessRefused);
  }

  const actions: [weight: number, act: () => unknown][] = [
    [10, prompt],
    [3, () => admission.resume(SENDER, pick([undefined, 'always'])).catch(unlessRefused)],
    [3, () => admission.discard(WINDOW).catch(unlessRefused)],
    [1, () => admission.press('interrupt', [occupant.provider.keys.interrupt], WINDOW).catch(unlessRefused)],
    [6, answerCard],
    [4, () => agent.call(upTo(3) > 0)],
    [1, () => [agent.call(upTo(1) > 0), agent.call(true)]],
    [1, () => agent.askWithoutFence()],
    [6, () => agent.finishTurn()],
    [3, () => agent.paint({ torn: upTo(1) > 0 })],
    [3, () => agent.type(pick([...Object.values(USER), USER.clear]))],
    [1, () => Object.assign(agent, { swallowsEnter: true })],
    [1, () => Object.assign(agent, { stallMs: upTo(6000) })],
    [1, () => upTo(4) === 0 && agent.exit()],
  ];
  const weighted = actions.flatMap(([weight, act]) => Array(weight).fill(act));

  await clock.pass(1100);
  for (let step = 0; step < STEPS; step++) {
    pick(weighted)();
    await clock.pass(upTo(pick([0, 20, 300, 2500])));
  }
  await clock.pass(30_000);

  if (agent.waitingHooks > 0) violations.push('a hook was never released');
  for (const { text, automatic } of agent.taken) {
    if (automatic && !prompts.has(text)) violations.push(`an automatic Enter sent "${text}"`);
  }
  for (const [text, { id, outcome }] of prompts) {
    const copies = agent.taken.filter((taken) => taken.text.includes(text)).length;
    const pastes = agent.pastes.filter((paste) => paste === text).length;
    const last = agent.events.findLast((event) => event.kind === 'submission_changed' && event.submission_id === id);
    if (outcome === 'unanswered') violations.push(`"${text}" got no reply`);
    if (copies > 1 || pastes > 1) violations.push(`"${text}" arrived twice`);
    if (outcome === 'refused' && pastes > 0) violations.push(`"${text}" was pasted, and reported as not`);
    if ([outcome, last?.state].includes('confirmed') && copies === 0)
      violations.push(`"${text}" was confirmed, and is missing`);
  }
  return { violations, outcomes: [...prompts.values()].map(({ outcome }) => outcome) };
}
