/** Keeps output that xterm.js cannot cope with from stopping the process that parses it, and every pane with it. */
import type { Terminal } from '@xterm/xterm';

/** Inserting, deleting and scrolling lines; tabbing; and repeating the last character. */
const COUNTED = { L: 'rows', M: 'rows', S: 'rows', T: 'rows', I: 'cols', Z: 'cols', b: 'cols' } as const;
/** xterm.js would gather ten million characters of one sequence, at tens of bytes each. */
const LONGEST_PAYLOAD = 256 * 1024;
const ERASE = { toCursor: 1, all: 2 };

type Guarded = Pick<Terminal, 'cols' | 'rows' | 'buffer'>;

/** The public parser hands out a copy of the parameters. This one hands out those that the next handler reads. */
interface Core {
  registerCsiHandler(id: { prefix?: string; final: string }, handle: (csi: { params: Int32Array }) => boolean): unknown;
  readonly _inputHandler: { parse(...input: unknown[]): unknown; readonly _parser: Parser };
}

type Put = (data: Uint32Array, start: number, end: number) => void;

interface Parser {
  reset(): void;
  readonly _oscParser: { put: Put; end(success: boolean): unknown };
  readonly _dcsParser: { put: Put; unhook(success: boolean): unknown };
}

/** `failed` hears of the first fault that no guard foresaw. */
export function guardParser(terminal: Guarded, failed: (error: unknown) => void = console.error): void {
  const { _core: core } = terminal as unknown as { _core: Core };
  boundCounts(terminal, core);
  mendErasing(terminal, core);
  boundPayloads(core._inputHandler._parser._oscParser, 'end');
  boundPayloads(core._inputHandler._parser._dcsParser, 'unhook');
  containFaults(core, failed);
}

/** A fault costs the rest of that piece of output. Left to rise, it would also keep all later output from being parsed. */
function containFaults({ _inputHandler: handler }: Core, failed: (error: unknown) => void): void {
  const parse = handler.parse.bind(handler);
  let faults = 0;
  handler.parse = (...input): unknown => {
    try {
      return parse(...input);
    } catch (error) {
      handler._parser.reset();
      if (faults++ === 0) failed(error);
      return undefined;
    }
  };
}

/** Each is done once for each of its count, which can be two thousand million. Beyond the screen's size it is cut. */
function boundCounts(terminal: Guarded, core: Core): void {
  for (const [final, side] of Object.entries(COUNTED)) {
    core.registerCsiHandler({ final }, ({ params }) => {
      params[0] = Math.min(params[0] ?? 0, terminal[side]);
      return false;
    });
  }
}

/** A sequence that is too long is ignored whole, since its start could mean something else. */
function boundPayloads<End extends string>(
  parser: { put: Put } & Record<End, (success: boolean) => unknown>,
  end: End,
): void {
  const [put, finish] = [parser.put.bind(parser), parser[end].bind(parser)];
  let length = 0;
  Object.assign(parser, {
    put(data: Uint32Array, from: number, to: number): void {
      length += to - from;
      if (length <= LONGEST_PAYLOAD) put(data, from, to);
    },
    [end](success: boolean): unknown {
      const whole = length <= LONGEST_PAYLOAD;
      length = 0;
      return finish(success && whole);
    },
  });
}

/** Erasing up to the last cell of the screen throws, and means the same as erasing all of it. */
function mendErasing(terminal: Guarded, core: Core): void {
  for (const id of [{ final: 'J' }, { prefix: '?', final: 'J' }]) {
    core.registerCsiHandler(id, ({ params }) => {
      if (params[0] !== ERASE.toCursor) return false;
      const { cursorX, cursorY } = terminal.buffer.active;
      if (cursorX >= terminal.cols - 1 && cursorY === terminal.rows - 1) params[0] = ERASE.all;
      return false;
    });
  }
}
