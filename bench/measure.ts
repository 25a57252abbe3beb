/** The shape of a measure, and the statistics that measures share. */

/** One of our figures beside its baseline, both from the same run and in the same unit. */
export interface Row {
  readonly what: string;
  readonly unit: string;
  readonly ours: number;
  readonly baseline?: { readonly name: string; readonly value: number };
  readonly target?: Target;
  readonly note?: string;
}

/** `times` bounds ours / baseline, `sooner` baseline / ours, `added` ours - baseline, and `itself` our figure. */
export type Target = { readonly of: 'times' | 'sooner' | 'added' | 'itself' } & (
  | { readonly atLeast: number }
  | { readonly atMost: number }
);

/**
 * `quick` asks for a small input and few samples: enough to see that it works, or to profile. `case` picks
 * among the cases of a measure that has them.
 */
export type Measure = (options: { readonly quick: boolean; readonly case?: readonly string[] }) => Promise<Row[]>;

export function percentile(samples: readonly number[], rank: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil((rank / 100) * samples.length) - 1] ?? Number.NaN;
}

export function median(samples: readonly number[]): number {
  return percentile(samples, 50);
}

/** Takes samples one after another. */
export async function sample<T>(count: number, take: (index: number) => Promise<T>): Promise<T[]> {
  const samples: T[] = [];
  while (samples.length < count) samples.push(await take(samples.length));
  return samples;
}
