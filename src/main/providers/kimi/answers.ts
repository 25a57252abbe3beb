/** The keys for those answers to Kimi Code that are no choice of the screen's own, or that take several presses. */
import type { Answer, KeyStep } from '../answer.ts';
import { keyOf } from '../dialog.ts';
import type { Ask } from '../hook-event.ts';
import type { Dialog, Reading } from '../reading.ts';
import { lastMenu, type Option, type Rows } from '../rows.ts';
import { type FormPage, fieldSteps, formSteps, questionShown } from '../tabbed-form.ts';
import { APPROVAL_OPTION, FEEDBACK_OPTION, REVIEW_RULE } from './dialog.ts';

const TICK_BOX = /^ {3}\[([ ✓])\] /;
const OTHER_FIELD = /^ {3}(?:→ \[\d\]|\[[ ✓]\]) Other:(.*)/;

export function keySteps(answer: Answer, dialog: Dialog, ask: Ask | null): KeyStep[] | undefined {
  if (answer.kind === 'form') {
    if (!ask?.questions) return undefined;
    const pageIn = (reading: Reading, lines: Rows): FormPage | null => pageOf(ask, reading, lines);
    return formSteps({ questions: ask.questions, pageIn, submitKey: '1' }, answer.parts);
  }
  if (dialog.kind !== 'permission' && dialog.kind !== 'plan') return undefined;

  const optionsIn = ({ dialog: drawn }: Reading, lines: Rows): readonly Option[] =>
    drawn?.title === dialog.title && drawn.detail === dialog.detail
      ? (lastMenu(lines, APPROVAL_OPTION)?.options ?? [])
      : [];
  const pick = (label: RegExp): KeyStep => ({ keys: (reading, lines) => keyOf(optionsIn(reading, lines), label) });
  const fieldIn = (reading: Reading, lines: Rows): string | null => {
    const label = optionsIn(reading, lines).find(({ highlighted }) => highlighted)?.label ?? '';
    return !reading.dialog?.armed && FEEDBACK_OPTION.test(label) ? label.replace(FEEDBACK_OPTION, '') : null;
  };

  if (answer.message) return [pick(FEEDBACK_OPTION), ...fieldSteps(answer.message, fieldIn)];
  if (answer.id === 'allow_session') return [pick(/^Approve for this session$/)];
  if (dialog.kind === 'permission') return undefined;
  if (answer.id === 'allow') return [pick(/^Approve$/)];
  if (answer.id === 'deny') return [pick(/^Reject$/)];
  // A plan's approaches stand above its two ways of being sent back.
  const approaches = (reading: Reading, lines: Rows): readonly Option[] => optionsIn(reading, lines).slice(0, -2);
  return [{ keys: (reading, lines) => approaches(reading, lines).find(({ key }) => key === answer.id)?.key }];
}

function pageOf(ask: Ask, { rule, dialog }: Reading, lines: Rows): FormPage | null {
  if (rule === REVIEW_RULE) return { tab: ask.questions?.length ?? 0, ticks: [], field: null };
  const tab = dialog ? questionShown(dialog, ask) : -1;
  if (!dialog || tab < 0) return null;
  const rows = lines.slice(lines.findLastIndex((row) => row.startsWith('  ? ')));
  const ticks = rows.flatMap((row) => TICK_BOX.exec(row)?.[1] ?? []).map((mark) => mark === '✓');
  if (dialog.armed) return { tab, ticks, field: null };
  const field = rows.flatMap((row) => OTHER_FIELD.exec(row)?.[1] ?? []).at(-1);
  return field === undefined ? null : { tab, ticks, field };
}
