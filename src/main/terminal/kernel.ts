/** Calls to the kernel that Node does not have. Each takes microseconds, and none waits. */
import koffi from 'koffi';

const libc = koffi.load(null);
const poll = libc.func('int poll(void *descriptors, unsigned long count, int timeout)');
const tcgetattr = libc.func('int tcgetattr(int descriptor, void *settings)');
const ioctl = libc.func('int ioctl(int descriptor, unsigned long request)');

const FIOCLEX = process.platform === 'darwin' ? 0x20006601 : 0x5451;
const POLLIN = 1;
/** A `struct pollfd` is the descriptor, the events asked about, and the events found. */
const POLLFD = { bytes: 8, asked: 4, found: 6 };
/** Where a `struct termios` has its local modes, and which of them is ICANON. */
const LINE_MODE = process.platform === 'darwin' ? { offset: 24, bit: 0x100 } : { offset: 12, bit: 0x2 };
const TERMIOS_BYTES = 128;

/** Whether any of these descriptors has something to read, or a connection to accept. */
export function hasInput(descriptors: readonly number[]): boolean {
  const list = Buffer.alloc(descriptors.length * POLLFD.bytes);
  for (const [index, descriptor] of descriptors.entries()) {
    list.writeInt32LE(descriptor, index * POLLFD.bytes);
    list.writeInt16LE(POLLIN, index * POLLFD.bytes + POLLFD.asked);
  }
  // A call that a signal cut short has shown nothing.
  if (poll(list, descriptors.length, 0) < 0) return true;
  return descriptors.some((_, index) => list.readInt16LE(index * POLLFD.bytes + POLLFD.found) & POLLIN);
}

/** Whether the terminal hands over whole lines, as for a script's `read`. An agent takes its keys one by one. */
export function isInLineMode(terminal: number): boolean {
  const settings = Buffer.alloc(TERMIOS_BYTES);
  return tcgetattr(terminal, settings) === 0 && (settings.readUInt32LE(LINE_MODE.offset) & LINE_MODE.bit) !== 0;
}

/** Keeps the descriptor from every program that we start from now on. */
export function closeOnExec(descriptor: number): void {
  ioctl(descriptor, FIOCLEX);
}
