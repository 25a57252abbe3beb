/** A form on the command line: how its questions are printed, and how `--answer` and `--words` are read against them. */
import { InvalidArgumentError } from 'commander';
import type { Question } from '../shared/decisions.ts';
import { speltLine } from '../shared/hidden-characters.ts';
import { Failure } from './failure.ts';

/** What was given for one question, which is counted from 1. */
export interface Given {
  readonly question: number;
  readonly text: string;
}

export function addGiven(argument: string, earlier: Given[] = []): Given[] {
  const [, question, text = ''] = /^([1-9]\d?)=(.*)/s.exec(argument) ?? [];
  if (!question) throw new InvalidArgumentError('Write the number of the question first, as in 1=Slate.');
  return [...earlier, { question: Number(question), text }];
}

/** A line for the question, and under it each argument that answers it. */
export function describeQuestion({ text, options, multiple, free_text }: Question, index: number): string[] {
  const hasNumberLabel = options.some(({ label }) => /^\d+$/.test(label));
  const choices = options.map(({ label, description }, place) => {
    const argument = `--answer ${index + 1}=${hasNumberLabel ? '#' : ''}${place + 1}`;
    return `  ${argument}  ${label}${description && `: ${description}`}`;
  });
  const words = free_text ? [`  --words ${index + 1}=TEXT  Your own words`] : [];
  return [`Question ${index + 1}${multiple ? ' (choose any)' : ''}: ${text}`, ...choices, ...words];
}

/** The answers as the gateway takes them. A choice that names no option is refused, and never sent as the user's words. */
export function answersTo(questions: Question[], choices: Given[], words: Given[]): string[][] {
  if (questions.length === 0) throw new Failure('usage', 'This decision is no form. Give one of its options.');
  const stray = [...choices, ...words].find(({ question }) => question > questions.length);
  if (stray) throw new Failure('usage', `There is no question ${stray.question}. The form has ${questions.length}.`);
  return questions.map((question, index) => {
    const isHere = (given: Given): boolean => given.question === index + 1;
    return [
      ...choices.filter(isHere).map((given) => labelOf(question, given)),
      ...words.filter(isHere).map(({ text }) => text),
    ];
  });
}

function labelOf(asked: Question, { question, text }: Given): string {
  const named = asked.options.filter(({ label }, place) => [label, `${place + 1}`, `#${place + 1}`].includes(text));
  const [label, other] = new Set(named.map((option) => option.label));
  if (label !== undefined && other === undefined) return label;
  const fault = other === undefined ? 'names no option' : 'is the number of one option and the label of another';
  const ways = describeQuestion(asked, question - 1).map(speltLine);
  throw new Failure(
    'usage',
    [`--answer ${question}=${speltLine(text)} ${fault}. Nothing was sent.`, ...ways].join('\n'),
  );
}
