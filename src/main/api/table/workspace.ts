/** What the core keeps for a window: its layout, its settings, and the palette's draft and history. */

import { homedir } from 'node:os';
import { z } from 'zod';
import { Hosted } from '../../../shared/hosted.ts';
import { Layout, Place, type SavedLayout, type SavedPlace } from '../../../shared/layout.ts';
import { PaletteMemory, PromptDraft, Receipt, SendMode } from '../../../shared/palette.ts';
import { type SettingsView, Theme } from '../../../shared/settings.ts';
import { expandFolder } from '../../agents/environment.ts';
import { BranchWatch } from '../../git/branch-watch.ts';
import type { Git } from '../../git/git.ts';
import { foldersIn } from '../../palette/folders.ts';
import type { Outbox } from '../../palette/outbox.ts';
import type { RecentTexts } from '../../palette/recent-texts.ts';
import type { SettingsFile } from '../../settings/file.ts';
import type { Collection } from '../../store/collection.ts';
import { Nothing, using } from '../operation.ts';

const { operation, stream } = using<{
  git: Git;
  layouts: Collection<SavedLayout>;
  outbox: Outbox;
  places: Collection<SavedPlace>;
  promptHistory: RecentTexts;
  recentItems: RecentTexts;
  settings: SettingsFile;
}>();

export const WORKSPACE = {
  'palette.send': operation({
    summary: "Send the palette's draft to each of its recipients, and say what became of it there",
    access: 'operator',
    input: z.object({ draft: PromptDraft, mode: SendMode }),
    output: z.object({ receipts: z.array(Receipt) }),
    handle: async ({ outbox, promptHistory }, { draft, mode }, { caller }) => {
      promptHistory.add(draft.text);
      return { receipts: await outbox.send(draft, mode, caller) };
    },
  }),
  'palette.recall': operation({
    summary: "The palette's draft, its earlier prompts and the items that were used last",
    access: 'operator',
    input: Nothing,
    output: PaletteMemory,
    handle: async ({ outbox, promptHistory, recentItems }) => ({
      draft: await outbox.draft(),
      history: promptHistory.list(),
      recent: recentItems.list(),
    }),
  }),
  'palette.keep': operation({
    summary: "Save the palette's draft",
    access: 'operator',
    input: PromptDraft,
    handle: ({ outbox }, draft) => outbox.keep(draft),
  }),
  'palette.shelve': operation({
    summary: "Put a text that was not sent into the palette's history",
    access: 'operator',
    input: z.object({ text: z.string() }),
    handle: ({ promptHistory }, { text }) => promptHistory.shelve(text),
  }),
  'palette.used': operation({
    summary: 'Note that an item of the palette was used',
    access: 'operator',
    input: z.object({ item: z.string() }),
    handle: ({ recentItems }, { item }) => recentItems.add(item),
  }),
  'layout.load': operation({
    summary: 'The saved workspaces, and the home folder',
    access: 'operator',
    input: Nothing,
    output: z.object({ layout: Layout.nullable(), home: z.string() }),
    handle: ({ layouts }) => ({ layout: layouts.get('window')?.layout ?? null, home: homedir() }),
  }),
  'layout.save': operation({
    summary: 'Save the workspaces',
    access: 'operator',
    input: Layout,
    handle: ({ layouts }, layout) => void layouts.put({ id: 'window', layout }),
  }),
  'layout.place': operation({
    summary: "The window's last size and place. With `now`, that is saved first",
    access: 'operator',
    input: z.object({ now: Place.optional() }),
    output: z.object({ place: Place.nullable() }),
    handle: ({ places }, { now }) => ({
      place: now ? places.put({ id: 'main', ...now }) : (places.get('main') ?? null),
    }),
  }),
  'folders.list': operation({
    summary: 'The names of the folders in a folder, for a window that cannot browse this machine',
    access: 'operator',
    input: z.object({ folder: Hosted }),
    output: z.object({ names: z.array(z.string()) }),
    handle: async (_, { folder }) => ({ names: await foldersIn(expandFolder(folder, {})) }),
  }),
  'folders.default': operation({
    summary: 'Where the first agent starts unless the user says otherwise',
    access: 'operator',
    input: Nothing,
    output: z.object({ folder: Hosted }),
    // A desktop launcher starts apps in the root folder, where nobody wants an agent.
    handle: () => ({ folder: process.cwd() === '/' ? homedir() : process.cwd() }),
  }),
  'branch.follow': stream({
    summary: "A folder's git branch, now and whenever it may have changed",
    access: 'operator',
    input: z.object({ folder: Hosted }),
    item: z.string().nullable(),
    open: ({ git }, { folder }, send, { signal }) => {
      const watch = new BranchWatch(folder, git, send);
      signal.addEventListener('abort', () => watch.dispose());
    },
  }),
  'settings.follow': stream({
    summary: 'The settings in force and the mistakes in their file, now and after each change',
    access: 'operator',
    input: Nothing,
    item: z.custom<SettingsView>(),
    open: ({ settings }, _, send, { signal }) => {
      send(settings.view);
      settings.changed.on(() => send(settings.view), signal);
    },
  }),
  'settings.create': operation({
    summary: 'Write the commented defaults, unless there is a settings file already, and give its path',
    access: 'operator',
    input: Nothing,
    output: z.object({ path: z.string() }),
    handle: ({ settings }) => {
      settings.create();
      return { path: settings.path };
    },
  }),
  'settings.theme': operation({
    summary: 'Write the theme into the settings file',
    access: 'operator',
    input: z.object({ theme: Theme }),
    handle: ({ settings }, { theme }) => settings.set('theme', theme),
  }),
};
