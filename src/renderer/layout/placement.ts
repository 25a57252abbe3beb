/** Pure: where a new pane goes, and which pane lies in a direction. */

/** Below about 60 columns or 16 rows, agents wrap and clip their own dialogs. */
const LEAST = { width: 480, height: 320 };

/** `within` makes a tab. */
export type Side = 'right' | 'below' | 'within';
export type Direction = 'left' | 'right' | 'up' | 'down';
type Box = Record<'left' | 'right' | 'top' | 'bottom', number>;

/** Halves the largest group that has room, side by side if it can. With no room left, the pane becomes a tab. */
export function placeAmong<Group extends { width: number; height: number; panels: unknown[] }>(
  groups: Group[],
): { referenceGroup: Group; direction: Side } | undefined {
  for (const group of groups.toSorted((a, b) => b.width * b.height - a.width * a.height)) {
    if (group.width >= 2 * LEAST.width) return { referenceGroup: group, direction: 'right' };
    if (group.height >= 2 * LEAST.height) return { referenceGroup: group, direction: 'below' };
  }
  const [emptiest] = groups.toSorted((a, b) => a.panels.length - b.panels.length);
  return emptiest && { referenceGroup: emptiest, direction: 'within' };
}

/** The nearest box beyond that edge of `from`, and of those the one that shares most of the edge. */
export function neighbour<Other extends { box: Box }>(
  from: Box,
  direction: Direction,
  all: Other[],
): Other | undefined {
  const measured = all.map((other) => {
    const { left, right, top, bottom } = other.box;
    const gaps = { left: from.left - right, right: left - from.right, up: from.top - bottom, down: top - from.bottom };
    const shared =
      direction === 'left' || direction === 'right'
        ? Math.min(bottom, from.bottom) - Math.max(top, from.top)
        : Math.min(right, from.right) - Math.max(left, from.left);
    return { other, gap: Math.round(gaps[direction]), shared: Math.round(shared) };
  });
  return measured
    .filter(({ gap, shared }) => gap >= 0 && shared > 0)
    .sort((a, b) => a.gap - b.gap || b.shared - a.shared)[0]?.other;
}
