/** How the window's workspaces, and its own size and place, are saved. */
import { z } from 'zod';

export const Workspace = z.object({
  id: z.string(),
  name: z.string(),
  /** Until the user gives it a name, it is called after its folder. */
  named: z.boolean(),
  folder: z.string(),
  agents: z.array(z.string()),
  /** The splits and tabs, in the layout library's own form. `agents` decides which panes there are. */
  splits: z.record(z.string(), z.unknown()).nullable().catch(null),
});
export type Workspace = z.infer<typeof Workspace>;

export const Layout = z.object({
  version: z.literal(1),
  workspaces: z.array(Workspace),
  current: z.string().nullable(),
  sidebar: z.boolean(),
});
export type Layout = z.infer<typeof Layout>;

export const SavedLayout = z.object({ id: z.literal('window'), layout: Layout });
export type SavedLayout = z.infer<typeof SavedLayout>;

export const Place = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() }),
  maximized: z.boolean(),
});
export type Place = z.infer<typeof Place>;

export const SavedPlace = Place.extend({ id: z.literal('main') });
export type SavedPlace = z.infer<typeof SavedPlace>;
