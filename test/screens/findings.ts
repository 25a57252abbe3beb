/** Holds a labelled screen against what the rules read in it. */
import { explain } from '../../src/main/providers/explain.ts';
import { UNRECOGNISED } from '../../src/main/providers/reading.ts';
import { providerById } from '../../src/main/providers/registry.ts';
import { type LabelledScreen, withFrame } from '../saved-screens.ts';

export interface Finding {
  rule: string;
  falseReady: boolean;
  differences: string[];
}

const isReady = ({ activity, pending_input, draft }: LabelledScreen['expect']) =>
  activity === 'idle' && pending_input === 'no' && !draft;

/** Null when the screen reads exactly as labelled. */
export function findingIn(screen: LabelledScreen): Finding | null {
  const explained = explain(screen, providerById(screen.provider));
  const { dialog, ending } = withFrame(screen, providerById(screen.provider).read);
  const read = { ...explained, dialog: dialog?.kind ?? null, ending: ending && (ending.errorClass ?? ending.result) };
  const differences = Object.entries({ ...screen.expect, ...screen.scripted })
    .filter(([fact, label]) => read[fact] !== label)
    .map(([fact, label]) => `${fact} is ${label}, read as ${read[fact]}`);
  if (explained.rule === UNRECOGNISED.rule) differences.push('no rule knows it');
  const falseReady = isReady(explained) && !isReady(screen.expect);
  return differences.length === 0 ? null : { rule: explained.rule, falseReady, differences };
}
