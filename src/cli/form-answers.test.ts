import { expect, test } from 'vitest';
import { addGiven, answersTo, describeQuestion } from './form-answers.ts';

const question = (...labels) => ({
  text: 'Which?',
  options: labels.map((label) => ({ label, description: '' })),
  multiple: true,
  free_text: true,
});
const FORM = [question('Slate', 'Moss'), question('2', '4', '1')];
const given = (list) => list.flatMap((argument) => addGiven(argument));
const answer = (choices, words = []) => answersTo(FORM, given(choices), given(words));

test('every argument that is printed chooses the option beside it', () => {
  const printed = FORM.flatMap(describeQuestion).flatMap((line) => /--answer (\S+)/.exec(line)?.[1] ?? []);
  expect(printed).toEqual(['1=1', '1=2', '2=#1', '2=#2', '2=#3']);
  expect(answer(printed)).toEqual([
    ['Slate', 'Moss'],
    ['2', '4', '1'],
  ]);
});

test('a label chooses too, and only --words gives the user’s own', () => {
  expect(answer(['1=Moss', '2=4'], ['1=2'])).toEqual([['Moss', '2'], ['4']]);
});

test.each([
  ['1=moss', 'names no option'],
  ['1=3', 'names no option'],
  ['1=', 'names no option'],
  ['2=2', 'is the number of one option and the label of another'],
  ['3=1', 'There is no question 3'],
])('--answer %s is refused', (argument, why) => {
  expect(() => answer([argument])).toThrow(why);
});
