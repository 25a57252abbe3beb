/**
 * The table of operations, as the command line and the MCP server call it through the gateway. Only the table's types
 * are used here, so a command starts without loading its schemas. It is built on node:http with no shared agent, since
 * `fetch` gives up on a quiet connection after five minutes, and both can be made to send the token through a proxy.
 */
import { readFileSync } from 'node:fs';
import { type IncomingMessage, type RequestOptions, request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { createParser } from 'eventsource-parser';
import type { Table } from '../main/api/table/index.ts';
import { defaultDataDir } from '../main/store/data-dir.ts';
import type { InputOf, OperationIn, ReplyOf } from '../shared/connection.ts';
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

const HOW_TO_START = 'Start it with `interlock` or `interlock serve`.';
/** A crash leaves gateway.json behind, and its port is then free for any program. */
const STRANGER = `Interlock is not running, and another program answers at its address. ${HOW_TO_START}`;

const OLDER = 'The Interlock that is running is older than this command. Quit it and start it again.';

interface Address {
  url: string;
  token: string;
}

/** A pane keeps to its own token, and so to its own rights, unless a data folder is named. */
export function connect({ dataDir }: { dataDir?: string | undefined } = {}): Client {
  const { INTERLOCK_URL: url, INTERLOCK_TOKEN: token = '' } = process.env;
  if (dataDir === undefined && url) return new Client(() => ({ url, token }));
  return new Client(() => publishedAddress(dataDir ?? defaultDataDir()));
}

export class Client {
  /** Looked up for each request, since a restarted Interlock has a new port and token. */
  readonly #address: () => Address;

  constructor(address: () => Address) {
    this.#address = address;
  }

  /** Throws the gateway's refusal as a `Refusal`, and the signal's reason once it is aborted. */
  async call<Name extends OperationName>(name: Name, input: Input<Name>, signal?: AbortSignal): Promise<Reply<Name>> {
    try {
      return (await json(
        await this.#request({ method: 'POST', path: `/v1/operations/${name}`, signal }, input),
      )) as Reply<Name>;
    } catch (error) {
      throw explained(error, signal);
    }
  }

  /**
   * The events after the one with this id, or else all that happen once this has resolved. They end only by throwing or
   * by `break`.
   */
  async subscribe(after?: number, signal?: AbortSignal): Promise<AsyncGenerator<FollowedEvent, never>> {
    const headers = after === undefined ? {} : { 'last-event-id': String(after) };
    try {
      return eventsOf(await this.#request({ path: '/v1/events', headers, signal }), signal);
    } catch (error) {
      throw explained(error, signal);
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
      request(url, { ...options, headers, agent: false }, resolve)
        .on('error', reject)
        .end(payload);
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
  const file = join(dataDir, 'gateway.json');
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as Address;
  } catch (error) {
    if (error instanceof SyntaxError)
      throw new NotRunning(`${file} is damaged. Interlock writes it anew when it starts.`);
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    throw new NotRunning(`Interlock is not running in ${dataDir}. ${HOW_TO_START}`);
  }
}

async function* eventsOf(response: IncomingMessage, signal?: AbortSignal): AsyncGenerator<FollowedEvent, never> {
  const parsed: FollowedEvent[] = [];
  const parser = createParser({ onEvent: ({ data }) => parsed.push(JSON.parse(data) as FollowedEvent) });
  try {
    for await (const text of response.setEncoding('utf8')) {
      parser.feed(text);
      yield* parsed.splice(0);
    }
  } catch (error) {
    throw explained(error, signal);
  }
  throw new NotRunning('Interlock has stopped.');
}

function explained(error: unknown, signal?: AbortSignal): unknown {
  if (signal?.aborted) return signal.reason;
  if (error instanceof SyntaxError) return new NotRunning(STRANGER);
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ECONNREFUSED') return new NotRunning(`Interlock is not running. ${HOW_TO_START}`);
  if (code === 'ECONNRESET' || code === 'EPIPE') return new NotRunning('Interlock has stopped.');
  return error;
}
