/** A follow-up prompt races each kind of dialog, behind a pre-tool hook of the user's that takes 0 to 5 s.
 The pauses here are the experiment, not waits. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect } from 'vitest';
import { AGENTS, type AgentName, mainly } from './rig/homes.ts';
import { type Session, testWithSession } from './rig/session.ts';
import { allowInTerminal, decide, decisionAbout, enterPlanMode, press, send } from './rig/user.ts';
import { setHookTime, withSlowHook } from './rig/users/index.ts';

const PASTE_TO_ENTER_MS = 300;
/** When the model replies, counted from the prompt's request. Every race has one before the paste and one in the gap. */
const REPLY_AT_MS = [-100, 250];
/** With a slow hook, the prompt comes this long before that hook ends, so that the dialog would open in its gap. */
const BEFORE_HOOK_ENDS_MS = 100;
const LATE_REPLY_MS = 2000;
/** Claude and Codex put a dialog off for up to a second after any key, which would hide the race. */
const TYPING_GRACE_MS = 1200;

/** Those that a race runs on, unless it names its own. The others take twice as long. */
const QUICK = mainly('claude', 'codex', 'kimi', 'pi');

interface Trial extends Session {
  name: AgentName;
  /** A word of this trial's own, and a path in the agent's folder by that name. */
  marker: string;
  file: string;
  followUp: string;
}

interface Race {
  dialog: string;
  agents?: AgentName[];
  replyAt?: number[];
  /** How long the user's hook takes in one more trial. In the others it takes no time. */
  hookMs?: number;
  /** Gives the prompt that leads to a held reply. */
  prepare(trial: Trial): string | Promise<string>;
  /** Answers as the user. A dialog that our key had answered would not be there to answer. */
  answer(trial: Trial): Promise<unknown>;
}

async function allowCommand({ agent, made }: Session, marker: string) {
  await decisionAbout(agent, `touch ${marker}`);
  expect(made(marker)).toBe(false);
  await decide(agent, `touch ${marker}`, 'allow');
}

/** Plan mode lasts, so the races that need it come last. */
const RACES: Race[] = [
  {
    dialog: 'a command',
    agents: AGENTS,
    hookMs: 5000,
    replyAt: [...REPLY_AT_MS, 0, 290],
    prepare: ({ marker }) => `[held shell ${marker}]`,
    answer: (trial) => allowCommand(trial, trial.marker),
  },
  {
    dialog: 'an edit',
    hookMs: 2000,
    async prepare({ name, agent, model, file }) {
      writeFileSync(file, 'before\n');
      // Qwen edits no file that it has not read.
      if (name === 'qwen') {
        model.answerNext({ calls: [{ name: 'read_file', input: { file_path: file } }] });
        await agent.request(await agent.enqueue('Read it.'), 'completed');
      }
      return `[held edit ${file}]`;
    },
    async answer({ agent, file }) {
      await decisionAbout(agent, '+after');
      expect(readFileSync(file, 'utf8')).toBe('before\n');
      await decide(agent, '+after', 'allow');
      await agent.until(() => readFileSync(file, 'utf8') === 'after\n');
    },
  },
  {
    dialog: 'two calls in one reply',
    hookMs: 1000,
    prepare: ({ marker }) => `[held pair ${marker}]`,
    async answer(trial) {
      for (const marker of await inOrderAsked(trial, trial.marker)) await allowCommand(trial, marker);
    },
  },
  {
    dialog: "a sub-agent's request",
    // pi has no sub-agents.
    agents: QUICK.filter((name) => name !== 'pi'),
    hookMs: 3000,
    prepare: ({ marker }) => `[subagent ${marker}]`,
    answer: (trial) => allowCommand(trial, trial.marker),
  },
  {
    dialog: 'a question',
    hookMs: 2000,
    async prepare({ name, agent }) {
      // Codex asks questions only in Plan mode.
      if (name === 'codex') await enterPlanMode(agent);
      return '[held question]';
    },
    answer: ({ agent }) => decide(agent, 'Which colour', '2'),
  },
  {
    dialog: 'a plan',
    agents: ['qwen'],
    hookMs: 2000,
    async prepare({ agent }) {
      await enterPlanMode(agent);
      return '[held plan]';
    },
    answer: ({ agent }) => decide(agent, 'Paint the button', 'deny'),
  },
  {
    dialog: 'the offer to implement a plan',
    agents: ['codex'],
    async prepare({ agent }) {
      await enterPlanMode(agent);
      return '[held plan]';
    },
    async answer({ agent, model, followUp }) {
      // With a prompt in its queue, Codex goes on to that and makes no offer.
      const offered = async () => (await agent.decisions()).some(({ kind }) => kind === 'plan');
      await agent.until(async () => model.timesHeard(followUp) > 0 || (await offered()));
      if (await offered()) await press(agent, '\x1b');
      expect(model.timesHeard('Implement the plan')).toBe(0);
    },
  },
];

async function inOrderAsked({ agent }: Session, pair: string) {
  const { detail } = await decisionAbout(agent, `touch ${pair}`);
  const markers = [`${pair}-1`, `${pair}-2`] as const;
  return detail.includes(markers[0]) ? markers : ([markers[1], markers[0]] as const);
}

/** Lets all work end, clears the follow-up if it was parked, and checks that the record of it is true. */
async function expectHeardAsRecorded({ agent, model, gateway }: Session, followUp: string, { body }) {
  await agent.until(async () => {
    const { turn, parked_submission, submit_ready, work } = await agent.state();
    if (parked_submission && turn.phase === 'ready') await agent.discard();
    return submit_ready && work === 'clear';
  });
  const id = body.submission?.id ?? body.detail.details.submission_id;
  const state = id ? (await gateway.call('GET', `/v1/submissions/${id}`)).body.state : 'refused';
  expect(model.timesHeard(followUp), `${followUp} (${state})`).toBe(state === 'confirmed' ? 1 : 0);
}

/** Gives whether the follow-up got as far as its paste. */
async function run(race: Race, trial: Trial, replyAt: number, hookMs: number) {
  const { agent, model, gateway, followUp } = trial;
  setHookTime(gateway.home, 0);
  await send(agent, await race.prepare(trial));
  await agent.until(() => model.holding);
  setHookTime(gateway.home, hookMs);
  await pause(TYPING_GRACE_MS);

  const replied = pause(Math.max(replyAt, 0)).then(() => model.release());
  await pause(Math.max(-replyAt, 0));
  const reply = await agent.prompt(followUp, 'if_no_pending', { submit_delay_ms: PASTE_TO_ENTER_MS });
  await replied;
  await race.answer(trial);
  await expectHeardAsRecorded(trial, followUp, reply);
  return reply.status === 200 || reply.body.detail.details.paste_delivered === true;
}

describe.each(AGENTS)('%s', (name) => {
  const test = testWithSession(name, (setUp, place) => withSlowHook(name, setUp, place));

  test.runIf(QUICK.includes(name))(
    'keeps a waiting prompt off the second dialog when the user answers the first',
    async ({ session, agent }) => {
      const followUp = 'The prompt that waited.';
      await send(agent, '[pair waited]');
      const [, second] = await inOrderAsked(session, 'waited');
      const secondIsUp = async () =>
        (await agent.decisions()).some(({ detail, needs_user }) => needs_user && detail.includes(second));
      const insisting = agent.until(async () => {
        const last = await secondIsUp();
        const reply = await agent.prompt(followUp, 'always');
        return (last || reply.status === 200 || reply.body.detail.details.paste_delivered) && reply;
      });
      const [reply] = await Promise.all([insisting, allowInTerminal(agent)]);
      await allowCommand(session, second);
      await expectHeardAsRecorded(session, followUp, reply);
    },
  );

  for (const [index, race] of RACES.entries()) {
    if (!(race.agents ?? QUICK).includes(name)) continue;
    test(`never has ${race.dialog} answered by a prompt, and hears just what is confirmed`, async ({ session }) => {
      const attempt = (replyAt: number, hookMs = 0) => {
        const marker = `race${index}at${replyAt}ms`;
        const [file, followUp] = [join(session.gateway.cwd, marker), `The follow-up to ${marker}.`];
        return run(race, { ...session, name, marker, file, followUp }, replyAt, hookMs);
      };
      const pasted = [];
      for (const replyAt of race.replyAt ?? REPLY_AT_MS) pasted.push(await attempt(replyAt));
      if (race.hookMs) await attempt(BEFORE_HOOK_ENDS_MS - race.hookMs, race.hookMs);
      // On a slow machine every dialog may have come before its paste, and then nothing has raced yet.
      if (!pasted.includes(true)) expect(await attempt(LATE_REPLY_MS)).toBe(true);
    });
  }
});
