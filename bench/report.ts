/** Rows as the lines of a Markdown table, each judged against its target. */
import type { Row, Target } from './measure.ts';

export const HEADING = '| Measure | Interlock | Beside | Result | Target | |\n|---|---|---|---|---|---|';

export function tableLine({ what, unit, ours, baseline, target, note }: Row): string {
  const of = target?.of ?? (baseline ? 'times' : 'itself');
  const base = baseline?.value ?? Number.NaN;
  const result = { times: ours / base, sooner: base / ours, added: ours - base, itself: ours }[of];
  const suffix = { times: 'x', sooner: 'x sooner', added: ` ${unit} more`, itself: ` ${unit}` }[of];
  const cells = [
    note ? `${what} (${note})` : what,
    `${rounded(ours)} ${unit}`,
    baseline ? `${baseline.name}: ${rounded(base)} ${unit}` : '',
    baseline ? rounded(result) + suffix : '',
    target ? bound(target) + suffix : '',
    target ? verdict(result, target) : '',
  ];
  return `| ${cells.join(' | ')} |`;
}

function bound(target: Target): string {
  return 'atLeast' in target ? `at least ${target.atLeast}` : `at most ${target.atMost}`;
}

function verdict(result: number, target: Target): string {
  return ('atLeast' in target ? result >= target.atLeast : result <= target.atMost) ? 'met' : '**missed**';
}

function rounded(value: number): number {
  return Number(value.toPrecision(3));
}
