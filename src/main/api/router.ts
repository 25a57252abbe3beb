/**
 * A window's way to every machine. A call goes to the host that its name or its input names, and otherwise to this core.
 * A far core is not trusted: its answer must fit the table's schema, and all that it names gets its host's name.
 */
import { z } from 'zod';
import { HERE, hostOf, onHost, withoutHost } from '../../shared/host-names.ts';
import { mapHosted } from '../../shared/hosted.ts';
import { newId } from '../../shared/ids.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Hosts } from '../remote/hosts.ts';
import type { Api } from './api.ts';
import type { Call, Entry, Send, Service } from './operation.ts';
import { relay } from './relay.ts';

/** These have a file to send. */
const BULKY = ['attachments.keep'];

interface Aimed {
  readonly host: string;
  readonly name: string;
  readonly entry: Entry;
  readonly input: object;
}

export class Router implements Service {
  readonly #api: Api;
  readonly #table: Map<string, Entry>;
  readonly #hosts: Hosts;

  constructor(api: Api, hosts: Hosts) {
    this.#api = api;
    this.#table = new Map(Object.entries(api.table));
    this.#hosts = hosts;
  }

  async call(name: string, input: unknown, call: Call): Promise<unknown> {
    const far = this.#aim(name, input);
    if (!far || !('handle' in far.entry)) return this.#api.call(name, input, call);
    const host = this.#hosts.get(far.host);
    const reply = await (BULKY.includes(far.name)
      ? host.callApart(far.name, far.input)
      : host.call(far.name, withRequestId(far), call.signal));
    return far.entry.output && fromHost(far.host, far.entry.output, reply);
  }

  /** A stream from another machine ends with the link to it. */
  follow(name: string, input: unknown, send: Send<unknown>, call: Call): void | Promise<void> {
    const far = this.#aim(name, input);
    if (!far || !('open' in far.entry)) return this.#api.follow(name, input, send, call);
    const { host, entry } = far;
    const pass: Send<unknown> = (item, taken) => send(fromHost(host, entry.item, item), taken);
    return relay(this.#hosts.get(host).connection).follow(far.name, far.input, pass, call);
  }

  /** Null for a call to this machine. */
  #aim(qualified: string, given: unknown): Aimed | null {
    const name = withoutHost(qualified);
    const entry = this.#table.get(name);
    if (!entry) return null;
    const hosts = new Set([hostOf(qualified)]);
    const input = mapHosted(entry.input, given, (named) => {
      hosts.add(hostOf(named));
      return withoutHost(named);
    });
    hosts.delete(HERE);
    const [host, other] = hosts;
    if (other) throw new Refusal('invalid_request', `One call cannot be for both ${host} and ${other}.`);
    return host ? { host, name, entry, input: input as object } : null;
  }
}

/** With an id, a call can be made again after a cut. */
function withRequestId({ entry, input }: Aimed): object {
  const [schema] = entry.input instanceof z.ZodUnion ? entry.input.options : [entry.input];
  const takesId = schema instanceof z.ZodObject && 'client_request_id' in schema.shape;
  return takesId ? { client_request_id: newId('win'), ...input } : input;
}

export function fromHost<Value>(host: string, schema: z.ZodType<Value>, said: unknown): Value {
  const { success, data } = schema.safeParse(said);
  if (!success) throw new Refusal('unavailable', `${host} gave an answer that Interlock cannot read.`);
  return mapHosted(schema, data, (name) => onHost(host, name)) as Value;
}
