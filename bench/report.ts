/** Rows as the lines of a Markdown table, each judged against its target. */
import { median, type Row, type Target } from './measure.ts';

export const HEADING = '| Measure | Interlock | Beside | Result | Target | |\n|---|---|---|---|---|---|';

/** Of several runs of one measure, each row from the run in which its result was the median. */
export function medianRows(runs: readonly Row[][]): Row[] {
  return (runs[0] ?? []).map((first, index) => {
    const rows = runs.map((run) => run[index] ?? first);
    const middle = median(rows.map((row) => resultOf(row).result));
    return rows.find((row) => resultOf(row).result === middle) ?? first;
  });
}

export function tableLine(row: Row): string {
  const { what, unit, ours, baseline, target, note } = row;
  const { of, result } = resultOf(row);
  const suffix = { times: 'x', sooner: 'x sooner', added: ` ${unit} more`, itself: ` ${unit}` }[of];
  const cells = [
    note ? `${what} (${note})` : what,
    `${rounded(ours)} ${unit}`,
    baseline ? `${baseline.name}: ${rounded(baseline.value)} ${unit}` : '',
    baseline ? rounded(result) + suffix : '',
    target ? bound(target) + suffix : '',
    target ? verdict(result, target) : '',
  ];
  return `| ${cells.join(' | ')} |`;
}

function resultOf({ ours, baseline, target }: Row): { of: Target['of']; result: number } {
  const of = target?.of ?? (baseline ? 'times' : 'itself');
  const base = baseline?.value ?? Number.NaN;
  return { of, result: { times: ours / base, sooner: base / ours, added: ours - base, itself: ours }[of] };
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
