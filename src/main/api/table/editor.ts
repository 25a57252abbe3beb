/** The files that a pane's output names, and the user's editor. */

import { z } from 'zod';
import { FilePlace } from '../../../shared/file-places.ts';
import { Hosted } from '../../../shared/hosted.ts';
import type { Registry } from '../../agents/registry.ts';
import { findFile, foldersOf, openInEditor } from '../../editor/open.ts';
import type { SettingsFile } from '../../settings/file.ts';
import { Agent, using } from '../operation.ts';

const { operation } = using<{ agents: Registry; settings: SettingsFile }>();

export const EDITOR = {
  'editor.find': operation({
    summary: "Say which of these paths are files, as seen from a pane's present folder",
    access: 'operator',
    input: Agent.extend({ paths: z.array(z.string()).max(1000) }),
    output: z.object({ files: z.array(z.string().nullable()).describe('For each, its absolute path or null') }),
    handle: async ({ agents }, { agent, paths }) => {
      const [folders, env] = [foldersOf(agents.get(agent)), await agents.starter.environment];
      return { files: await Promise.all(paths.map((path) => findFile(path, folders, env))) };
    },
  }),
  'editor.open': operation({
    summary: "Open a file at a line in the user's editor",
    access: 'operator',
    http: 'POST /v1/editor',
    input: FilePlace.extend({
      pane: Hosted.optional().describe("That pane's name or id. Without one, a path is taken from the home folder"),
      from_afar: z.boolean().optional().describe("The user is at another machine, so only a terminal's editor will do"),
    }),
    output: z.object({ id: Hosted.nullable().describe("The editor's new pane. Null if it has its own window") }),
    handle: async ({ agents, settings }, { pane, from_afar, ...place }) => {
      const from = pane === undefined ? undefined : agents.get(pane);
      const opened = await openInEditor(place, from, { ...settings.current.editor, needsTerminal: from_afar }, agents);
      return { id: opened?.id ?? null };
    },
  }),
};
