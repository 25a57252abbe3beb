/** Pictures that go with a prompt. */
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { Option } from 'commander';
import type { Client } from './client.ts';
import { Failure } from './failure.ts';

export interface PictureOptions {
  readonly picture?: readonly string[];
}

export function pictureOption(): Option {
  return new Option('--picture <path>', 'attach a PNG, JPEG, GIF or WebP file; may be repeated').argParser(
    (path, earlier: string[] | undefined) => [...(earlier ?? []), path],
  );
}

/** Interlock keeps a copy of each, so the file may change or go while the prompt waits. */
export async function withPictures(client: Client, text: string, { picture = [] }: PictureOptions): Promise<string> {
  const lines = [text];
  for (const file of picture) {
    const data = await readFile(file, 'base64').catch((error: Error) => {
      throw new Failure('usage', `Cannot read ${file}: ${error.message}`);
    });
    const { path, is_picture } = await client.call('attachments.keep', { name: basename(file), data });
    if (!is_picture) throw new Failure('usage', `${file} is not a PNG, JPEG, GIF or WebP picture.`);
    lines.push(path);
  }
  return lines.join('\n');
}
