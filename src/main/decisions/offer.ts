/** What a decision shows and offers, and whether an answer is among that. Pure. */
import { isAbridged } from '../../shared/abridged.ts';
import { type AnswerRequest, type Decision, OPTION_IDS, type Question } from '../../shared/decisions.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Answer, AnswerPart } from '../providers/answer.ts';
import type { PendingDecision } from './decisions.ts';

/** An answer may be typed into a dialog's field. */
const LONGEST_TEXT = 10_000;

const TOO_LARGE = 'This request is too large to show in full. Allowing it allows the part that is left out too.';

type Offer = Pick<Decision, 'options' | 'questions'>;

/** The hook's account comes first, since the screen's may be cut off. Only the screen knows of some options. */
export function offerOf({ request, dialog, isAbandoned, waitingHook }: PendingDecision): Offer {
  const isNumbered = request?.ask.kind === 'question';
  const asked = isAbandoned && !waitingHook && !isNumbered ? [] : (request?.ask.options ?? []);
  const drawn = dialog?.choices ?? [];
  const rank = (id: string): number => OPTION_IDS.indexOf(id);
  const options = [...asked, ...(isNumbered ? [] : drawn.filter(({ id }) => !asked.some((each) => each.id === id)))]
    .map((option) => ({ ...drawn.find(({ id }) => id === option.id), ...option }))
    .map(({ id, label, grants, takes_message }) => ({
      id,
      label,
      ...(grants && { grants: respaced(grants, request?.ask.subject ?? '') }),
      ...(takes_message && { takes_message }),
    }))
    .sort((a, b) => rank(a.id) - rank(b.id));
  return { options, questions: [...(request?.ask.questions ?? dialog?.questions ?? [])] };
}

/** A screen that has wrapped the start of a command does not show whether a space was there. The hook's command does. */
function respaced(grants: string, command: string): string {
  return grants.replace(/(?<=starts with “).+(?=”)/g, (drawn) => {
    const letters = [...drawn.replace(/\s/g, '')].map((letter) => RegExp.escape(letter));
    return new RegExp(`^${letters.join(' ?')}`, 'u').exec(command)?.[0] ?? drawn;
  });
}

export function describe(
  decision: PendingDecision,
  agent: { id: string; name: string },
  unrecognised: boolean,
): Decision {
  const [ask, { dialog, shown }] = [decision.request?.ask, decision];
  const { kind = 'other', title = '', detail = '' } = ask ?? dialog ?? {};
  return {
    id: decision.id,
    agent: agent.name,
    agent_id: agent.id,
    kind,
    title: shown?.title ?? title,
    detail: shown?.detail ?? detail,
    format: ask?.format ?? dialog?.format ?? 'text',
    reason: ask?.reason ?? dialog?.reason ?? null,
    warnings: [
      ...new Set([
        ...(isAbridged(detail) ? [TOO_LARGE] : []),
        ...(ask?.warnings ?? []),
        ...(shown?.warnings ?? []),
        ...(dialog?.warnings ?? []),
      ]),
    ],
    ...(unrecognised ? { options: [], questions: [] } : offerOf(decision)),
    needs_user: unrecognised || dialog !== null || decision.waitingHook !== null,
  };
}

/** The answer that was asked for, or a refusal that says what would do. */
export function checkedAnswer({ option_id, message, answers }: AnswerRequest, { options, questions }: Offer): Answer {
  if (answers && option_id === undefined && message === undefined) {
    if (questions.length === 0) throw invalid('This decision is no form, so it takes an option and not answers.');
    if (answers.length !== questions.length) {
      throw invalid(`Give one answer for each question. There are ${questions.length}, and ${answers.length} came.`);
    }
    return { kind: 'form', parts: questions.map((question, index) => partOf(question, [answers[index] ?? []].flat())) };
  }
  if (answers || option_id === undefined) throw invalid('Give either option_id, with any message, or answers.');
  const option = options.find(({ id }) => id === option_id);
  if (!option) {
    const otherwise = questions.length > 0 ? 'It is a form, which takes answers.' : 'Answer it in the terminal.';
    const hint = options.length > 0 ? `Choose from: ${options.map(({ id }) => id).join(', ')}.` : otherwise;
    throw invalid(`This decision has no option "${option_id}". ${hint}`);
  }
  const text = checkedText(message ?? '') || null;
  if (text && !option.takes_message) throw invalid(`The agent would not hear a message with "${option_id}".`);
  return { kind: 'option', id: option_id, message: text };
}

function partOf({ text: asked, options, multiple, free_text }: Question, given: readonly string[]): AnswerPart {
  const labels = options.map(({ label }) => label);
  const chosen = labels.flatMap((label, index) =>
    given.includes(label) && labels.indexOf(label) === index ? index : [],
  );
  const own = given
    .filter((each) => !labels.includes(each))
    .map(checkedText)
    .filter(Boolean);
  if (own.length > 0 && !free_text) throw invalid(`"${asked}" takes only its options: ${labels.join(', ')}.`);
  if (chosen.length + own.length === 0) throw invalid(`"${asked}" has no answer.`);
  if (own.length > 1 || (!multiple && chosen.length + own.length > 1)) {
    throw invalid(`"${asked}" takes only one answer${multiple ? ' in your own words' : ''}.`);
  }
  return { chosen, text: own[0] ?? null };
}

function checkedText(written: string): string {
  const text = written.replace(/\r\n?/g, '\n').replaceAll('\t', ' ').toWellFormed().trim();
  if (/[^\P{Cc}\n]/u.test(text))
    throw invalid('The text holds a control character, which a terminal would take as a key.');
  if (text.length > LONGEST_TEXT) throw invalid(`The text is over the limit of ${LONGEST_TEXT} characters.`);
  return text;
}

function invalid(message: string): Refusal {
  return new Refusal('invalid_request', message);
}
