/** What a prompt is written with: a folder's files, attachments and saved prompts. */

import { z } from 'zod';
import { Attachment, MAX_ATTACHMENT_BYTES } from '../../../shared/attachments.ts';
import { Hosted } from '../../../shared/hosted.ts';
import { PromptToSave, SavedPrompt, SavedPromptList } from '../../../shared/saved-prompts.ts';
import { expandFolder } from '../../agents/environment.ts';
import type { Attachments } from '../../palette/attachments.ts';
import type { FileFinder } from '../../palette/file-finder.ts';
import type { SavedPrompts } from '../../palette/saved-prompts.ts';
import { using } from '../operation.ts';

const { operation } = using<{ attachments: Attachments; files: FileFinder; savedPrompts: SavedPrompts }>();

const Folder = z.object({ cwd: Hosted.default('~') });

export const WRITING = {
  'files.find': operation({
    summary: "A folder's files and folders that match a few letters, the best first, without those that git ignores",
    access: 'operator',
    input: Folder.extend({ query: z.string().max(1024).default('') }),
    output: z.object({ paths: z.array(z.string()) }),
    handle: async ({ files }, { cwd, query }) => ({ paths: await files.find(expandFolder(cwd, {}), query.trim()) }),
  }),
  'attachments.keep': operation({
    summary: 'Keep a picture or another file, for a prompt to name by its path',
    access: 'operator',
    // Base64 is a third longer than its bytes.
    http: { routes: ['POST /v1/attachments'], status: 201, maxBodyBytes: MAX_ATTACHMENT_BYTES * 1.5 },
    input: z.object({ name: z.string().min(1).max(255), data: z.base64().describe('Its contents, in base64') }),
    output: Attachment,
    handle: ({ attachments }, { name, data }) => attachments.keep(name, Buffer.from(data, 'base64')),
  }),
  'attachments.get': operation({
    summary: 'The contents of a kept file, in base64',
    access: 'operator',
    input: Attachment.pick({ path: true }),
    output: z.object({ data: z.string() }),
    handle: async ({ attachments }, { path }) => ({ data: (await attachments.read(path)).toString('base64') }),
  }),
  'savedPrompts.list': operation({
    summary: "The user's saved prompts, and those of a folder's project",
    access: 'operator',
    input: Folder,
    output: SavedPromptList,
    handle: ({ savedPrompts }, { cwd }) => savedPrompts.list(expandFolder(cwd, {})),
  }),
  'savedPrompts.save': operation({
    summary: 'Save a prompt, for the user or for a project',
    access: 'operator',
    input: PromptToSave,
    output: SavedPrompt,
    handle: ({ savedPrompts }, prompt) => savedPrompts.save({ ...prompt, cwd: expandFolder(prompt.cwd, {}) }),
  }),
};
