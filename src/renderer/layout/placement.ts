/** Where a new pane goes. */

/** Below about 60 columns or 16 rows, agents wrap and clip their own dialogs. */
const LEAST = { width: 480, height: 320 };

/** Halves the largest group that has room, side by side if it can. With no room left, the pane becomes a tab. */
export function placeAmong<Group extends { width: number; height: number }>(
  groups: Group[],
): { referenceGroup: Group; direction: 'right' | 'below' } | undefined {
  for (const group of groups.toSorted((a, b) => b.width * b.height - a.width * a.height)) {
    if (group.width >= 2 * LEAST.width) return { referenceGroup: group, direction: 'right' };
    if (group.height >= 2 * LEAST.height) return { referenceGroup: group, direction: 'below' };
  }
  return undefined;
}
