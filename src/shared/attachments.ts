/**
 * Pictures and files that Interlock keeps for prompts. A prompt names its pictures by their paths, on its last lines.
 * So it stays plain text in the draft, the history and the queue, and an agent that takes no picture gets the path.
 */
import { z } from 'zod';

export const MAX_ATTACHMENT_BYTES = 20 * 1024 * 1024;

export const Attachment = z.object({
  path: z.string().describe('Where it is kept. To attach a picture, make this the last line of a prompt'),
  is_picture: z.boolean().describe('It is a PNG, JPEG, GIF or WebP file, by its contents'),
});
export type Attachment = z.infer<typeof Attachment>;

const KEPT_PICTURE = /^\/.*\/attachments\/[0-9a-f]{16}\/[^/\s]+\.(?:png|jpg|gif|webp)$/;

export interface Illustrated {
  readonly text: string;
  readonly pictures: readonly string[];
}

export function splitPictures(prompt: string): Illustrated {
  const lines = prompt.split('\n');
  const pictures = lines.splice(lines.findLastIndex((line) => !KEPT_PICTURE.test(line)) + 1);
  return { text: lines.join('\n'), pictures };
}

export function joinPictures({ text, pictures }: Illustrated): string {
  return (text === '' ? pictures : [text, ...pictures]).join('\n');
}

export function tooLargeToKeep(name: string): string {
  return `${name} is over ${MAX_ATTACHMENT_BYTES / 2 ** 20} MiB, which is too large to attach.`;
}
