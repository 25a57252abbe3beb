/** Steps for the tests of agents whose dialogs are numbered lists that are answered by keys. */
import { expect } from 'vitest';
import type { AnswerRequest, Decision } from '../../../src/shared/decisions.ts';
import type { Agent } from '../../support/gateway.ts';
import type { Session } from './session.ts';
import { DOWN, press, send } from './user.ts';

type Reply = Parameters<Session['model']['answerNext']>[0];

export const optionIds = ({ options }: Decision) => options.map(({ id }) => id);

/** Has the model give this reply, and gives the decision that comes of it. */
export async function asks({ agent, model }: Session, reply: Reply) {
  await agent.ready();
  model.answerNext(reply);
  await send(agent, 'Go on.');
  return agent.decision();
}

/** Has the model give this reply, and sees its turn end with no dialog. */
export async function goesUnasked({ agent, model }: Session, reply: Reply) {
  await agent.ready();
  model.answerNext(reply, { text: ['Nobody was asked.'] });
  await send(agent, 'Go on.');
  await agent.until(() => model.answer === undefined);
  await agent.ready();
}

/** Answers on the card, after moving the terminal's highlight down from the first option. */
export async function answerElsewhere(agent: Agent, decision: Decision, answer: string | AnswerRequest, downs = 1) {
  for (let option = 1; option <= downs; option++) {
    await agent.shows(new RegExp(`[›●] ${option}\\.`));
    await press(agent, DOWN);
  }
  await agent.shows(new RegExp(`[›●] ${downs + 1}\\.`));
  expect(await agent.answer(decision, answer)).toMatchObject({ status: 200 });
}
