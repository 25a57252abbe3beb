/** Reading files that several processes have open, by position, so that their shared offset stays where it is. */
import { fstatSync, readSync } from 'node:fs';

export function sizeOf(descriptor: number): number {
  return fstatSync(descriptor).size;
}

/** The bytes from `position` on: `length` of them, or all that there are. */
export function readAt(descriptor: number, position: number, length = sizeOf(descriptor) - position): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
}
