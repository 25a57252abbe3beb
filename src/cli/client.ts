/**
 * The table of operations, as the command line and the MCP server call it through the gateway. Only the table's types
 * are used here, so a command starts without loading its schemas. It is built on node:http with no shared agent, since
 * `fetch` gives up on a quiet connection after five minutes, and both can be made to send the token through a proxy.
 */
import { type IncomingMessage, type RequestOptions, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { createParser } from 'eventsource-parser';
import type { Table } from '../main/api/table/index.ts';
import { addressFile, readAddress } from '../main/gateway/address.ts';
import { defaultDataDir } from '../main/store/data-dir.ts';
import { type InputOf, isRepeatable, type OperationIn, type ReplyOf } from '../shared/connection.ts';
import type { FollowedEvent } from '../shared/events.ts';
import type { ErrorCode, RefusalDetails } from '../shared/prompts.ts';
import { Refusal } from '../shared/refusal.ts';

export type OperationName = OperationIn<Table>;
export type Input<Name extends OperationName> = InputOf<Table[Name]>;
export type Reply<Name extends OperationName> = ReplyOf<Table[Name]>;

/** Nothing answers where Interlock should be, or it stopped in the middle of an answer. */
export class NotRunning extends Refusal {
  constructor(message: string) {
    super('unavailable', message);
  }
}

/** A connection broke off, as when one core gives way to another. The call may or may not have been carried out. */
class CutOff extends NotRunning {
  constructor() {
    super('Interlock stopped or was restarted before it had answered.');
  }
}

/** A call that is cut off again and again within this time is given up on. */
const PATIENCE_MS = 5000;
const TRY_AGAIN_MS = 100;
const LOOK_EVERY_MS = 1000;

const HOW_TO_START = 'Start it with `interlock` or `interlock serve`.';
/** A power cut leaves gateway.json behind, and its port is then free for any program. */
const STRANGER = `Interlock is not running, and another program answers at its address. ${HOW_TO_START}`;

const SANDBOXED =
  'A sandbox keeps this command from reaching Interlock. Use the tools of the `interlock` MCP server instead, such as ' +
  'report_task, send_mail and read_mail: they run outside the sandbox.';
/** What Codex and Claude Code set for a command whose network they cut off. */
const SANDBOX_VARIABLES = ['CODEX_SANDBOX_NETWORK_DISABLED', 'SANDBOX_RUNTIME'];

const OLDER = 'The Interlock that is running is older than this command. Quit it and start it again.';

interface Address {
  url: string;
  token: string;
}

export interface Client {
  /** Throws the core's refusal as a `Refusal`, and the signal's reason once it is aborted. */
  call<Name extends OperationName>(name: Name, input: Input<Name>, signal?: AbortSignal): Promise<Reply<Name>>;
  /**
   * The events after the one with this id, or else all that happen once this has resolved, from one core and the next.
   * They end only by throwing or by `break`.
   */
  subscribe(after?: number, signal?: AbortSignal): Promise<AsyncGenerator<FollowedEvent, never>>;
}

/** A pane keeps to its own token, and so to its own rights, unless a data folder is named. */
export function connectHere(dataDir?: string): Client {
  const { INTERLOCK_URL: url, INTERLOCK_TOKEN: token = '' } = process.env;
  if (dataDir === undefined && url) return new GatewayClient(() => ({ url, token }));
  return new GatewayClient(() => publishedAddress(dataDir ?? defaultDataDir()));
}

export class GatewayClient implements Client {
  /** Looked up for each request, since an Interlock that was stopped and started has a new port and token. */
  readonly #address: () => Address;

  constructor(address: () => Address) {
    this.#address = address;
  }

  /** A call goes on with the next core if nothing can come of making it twice. */
  call<Name extends OperationName>(name: Name, input: Input<Name>, signal?: AbortSignal): Promise<Reply<Name>> {
    const options = { method: 'POST', path: `/v1/operations/${name}`, signal };
    return acrossCores(
      isRepeatable(name, input),
      signal,
      async () => (await json(await this.#request(options, input))) as Reply<Name>,
    );
  }

  async subscribe(after?: number, signal?: AbortSignal): Promise<AsyncGenerator<FollowedEvent, never>> {
    const { last_id } = await this.call('events.get', {}, signal);
    return this.#eventsAfter(Math.min(after ?? last_id, last_id), signal);
  }

  async *#eventsAfter(first: number, signal?: AbortSignal): AsyncGenerator<FollowedEvent, never> {
    for (let place = first; ; await sleep(TRY_AGAIN_MS)) {
      const options = { path: '/v1/events', headers: { 'last-event-id': place }, signal };
      const response = await acrossCores(true, signal, () => this.#request(options)).catch(asStopped);
      for await (const event of eventsOf(response, signal)) {
        if ('id' in event) place = event.id;
        yield event;
      }
    }
  }

  async #request(options: RequestOptions, body?: unknown): Promise<IncomingMessage> {
    const { url, token } = this.#address();
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      ...options.headers,
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      'content-length': Buffer.byteLength(payload),
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const sent = request(url, { ...options, headers, agent: false }, resolve).on('error', reject);
      // A keeper that gives up starting cores still holds the port, and only takes the address away.
      const watch = setInterval(() => Promise.try(this.#address).catch((gone) => sent.destroy(gone)), LOOK_EVERY_MS);
      sent.on('close', () => clearInterval(watch)).end(payload);
    });
    if ((response.statusCode ?? 0) < 400) return response;
    const { detail } = (await json(response)) as {
      detail?: { error_code?: ErrorCode; detail: string; details: RefusalDetails };
    };
    if (!detail?.error_code) throw new NotRunning(STRANGER);
    // A core from before the table of operations does not know the path, and repeats it.
    if (detail.detail.includes(` ${options.path}.`)) throw new Refusal('unavailable', OLDER);
    throw new Refusal(detail.error_code, detail.detail, detail.details);
  }
}

function publishedAddress(dataDir: string): Address {
  const file = addressFile(dataDir);
  try {
    return readAddress(dataDir);
  } catch (error) {
    if (error instanceof SyntaxError)
      throw new NotRunning(`${file} is damaged. Interlock writes it anew when it starts.`);
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    throw new NotRunning(`Interlock is not running in ${dataDir}. ${HOW_TO_START}`);
  }
}

/** A new connection waits for the next core by itself, since the keeper holds the port. */
async function acrossCores<Result>(
  mayBeRepeated: boolean,
  signal: AbortSignal | undefined,
  attempt: () => Promise<Result>,
): Promise<Result> {
  for (let [isFirst, quickTries] = [true, 0]; ; isFirst = false) {
    const began = performance.now();
    try {
      return await attempt();
    } catch (thrown) {
      const error = explained(thrown, signal);
      quickTries = performance.now() - began > TRY_AGAIN_MS ? 0 : quickTries + 1;
      const wasTooEarly = error instanceof Refusal && error.details.handing_over === true;
      const mayRepeat = error instanceof CutOff && mayBeRepeated && quickTries < PATIENCE_MS / TRY_AGAIN_MS;
      if (!wasTooEarly && !mayRepeat) throw isFirst ? error : asStopped(error);
      await sleep(TRY_AGAIN_MS);
    }
  }
}

/** For a call that found Interlock running, and then gone. */
function asStopped(error: unknown): never {
  throw error instanceof NotRunning && !(error instanceof CutOff) ? new NotRunning('Interlock has stopped.') : error;
}

/** Ends when the connection does. */
async function* eventsOf(response: IncomingMessage, signal?: AbortSignal): AsyncGenerator<FollowedEvent> {
  const parsed: FollowedEvent[] = [];
  const parser = createParser({ onEvent: ({ data }) => parsed.push(JSON.parse(data) as FollowedEvent) });
  try {
    for await (const text of response.setEncoding('utf8')) {
      parser.feed(text);
      yield* parsed.splice(0);
    }
  } catch (thrown) {
    const error = explained(thrown, signal);
    if (!(error instanceof CutOff)) throw error;
  }
}

/** A sandbox either forbids the connection, or gives the command a network of its own, where nothing listens. */
function isBlocked({ code, syscall }: NodeJS.ErrnoException): boolean {
  if (syscall !== 'connect') return false;
  return code === 'EPERM' || code === 'EACCES' || SANDBOX_VARIABLES.some((name) => process.env[name]);
}

function explained(error: unknown, signal?: AbortSignal): unknown {
  if (signal?.aborted) return signal.reason;
  if (error instanceof SyntaxError) return new NotRunning(STRANGER);
  const { code } = error as NodeJS.ErrnoException;
  if (isBlocked(error as NodeJS.ErrnoException)) return new Refusal('unavailable', SANDBOXED);
  if (code === 'ECONNREFUSED') return new NotRunning(`Interlock is not running. ${HOW_TO_START}`);
  if (code === 'ECONNRESET' || code === 'EPIPE') return new CutOff();
  return error;
}
