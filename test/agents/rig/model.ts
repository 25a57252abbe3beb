/** A scripted model on loopback. A prompt picks its reply with a cue such as `[shell marker]` or `[held say]`. */
import { once } from 'node:events';
import { createServer, type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { DIALECTS, type Dialect, type Message, type ModelRequest, type Reply, type Tokens } from './dialects.ts';

interface Turn {
  request: string;
  recital: string;
  pause(): Promise<void>;
}
type Script = (dialect: Dialect, argument: string, turn: Turn) => Reply;

export const TEAM = ['ash', 'birch', 'cedar'];

const SCRIPTS: Record<string, Script> = {
  say: () => ({ text: ['That is done.'] }),
  shell: (dialect, file) => ({ calls: [dialect.shell(`touch ${file}`)] }),
  pair: (dialect, file) => ({ calls: [dialect.shell(`touch ${file}-1`), dialect.shell(`touch ${file}-2`)] }),
  write: (dialect, path) => ({ calls: [dialect.write(path, 'before\n')] }),
  edit: (dialect, path) => ({ calls: [dialect.edit(path, 'before', 'after')] }),
  question: (dialect) => ({ calls: [dialect.question()] }),
  /** The same search three times over, in the words of opencode, which asks whether to go on. */
  repeat: () => ({ calls: Array(3).fill({ name: 'glob', input: { pattern: '*.md' } }) }),
  /** The sub-agent waits to be released, and then asks to create the file. */
  subagent: (dialect, file) => ({ calls: [dialect.subagent(`${ERRAND} [held shell ${file}]`)] }),
  /** Each of the team waits to be released by its name. */
  team: (dialect) => ({ calls: TEAM.map((member) => dialect.subagent(`${ERRAND} [held say ${member}]`)) }),
  recite: (_dialect, _argument, { recital }) => ({ text: [recital] }),
  /** Writes the plan file, where the agent has named one. */
  draft(dialect, _argument, { request }) {
    const file = dialect.planFile?.(request) ?? PLAN_FILE.exec(request)?.[0];
    return file ? { calls: [dialect.write(file, PLAN)] } : { text: ['There is no plan file.'] };
  },
  plan: (dialect) => dialect.plan(PLAN),
  quiet: (_dialect, _argument, { pause }) => ({ text: pausing(pause) }),
};

const PLAN = '# Plan\n\n1. Paint the button.';
const PLAN_FILE = /\/[\w./-]+\/plans\/[\w-]+\.md/;
const ERRAND = 'Run this errand.';
const CUE = new RegExp(`\\[(held )?(fail|${Object.keys(SCRIPTS).join('|')})(?: (\\S+))?\\]`, 'g');

/** What agents add to the conversation under the user's name. */
const INJECTED =
  /^\s*<(system-reminder|environment_context|task-notification|notification|subagent_notification|system_notification|task )/;

export interface Failure {
  status: number;
  headers?: OutgoingHttpHeaders;
  error: { type: string; message: string; resets_at?: number };
}

/** What a reply says of its own size, and of the user's plan. */
interface Report {
  tokens: Tokens;
  headers?: OutgoingHttpHeaders;
}

const SLIGHT: Report = { tokens: { input: 1, output: 1 } };
/** A reply that only passes the time takes this long, which leaves the machine to whatever the model waits for. */
const IDLE_REPLY_MS = 500;

export class ScriptedModel {
  /** Everything that a user said to the model, in order. */
  readonly heard: string[] = [];
  /** The newest request of a conversation, whole. */
  lastRequest = '';
  /** The model that it asked for. */
  lastModel = '';
  /** What `[recite]` replies. */
  recital = '';
  /** Goes with each reply in the conversation. */
  report = SLIGHT;
  /** Holds the next request that has no cue, such as one that brings a tool's result, under this name. */
  holdUncued: string | null = null;
  /** While set, it answers in place of the cues: a reply, or an HTTP error. */
  answer: ((dialect: Dialect) => Reply | Failure | Promise<Reply>) | undefined;
  /** Holds the requests outside the conversation, such as a review, that have this text. */
  holdAsidesAbout: string | null = null;
  /** Gives the reply to a request outside the conversation, where a title will not do. */
  answerAside: ((request: string) => string | Reply | undefined) | undefined;
  /** Each waiting reply, with its cue's argument as its name. */
  readonly #held = new Map<() => void, string>();
  /** An agent that was frozen past an idle connection's time-out would fail its next request on it. */
  readonly #server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    this.#answer(request, response).catch((error) => response.destroy(error));
  });

  static async start() {
    const model = new ScriptedModel();
    await once(model.#server.listen(0, '127.0.0.1'), 'listening');
    return model;
  }

  get url() {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Whether a held reply or a quiet pause waits for `release`. */
  get holding() {
    return this.#held.size > 0;
  }

  holds(name: string) {
    return [...this.#held.values()].includes(name);
  }

  /** Lets the replies with this name go on, or all of them. */
  release(name?: string) {
    for (const [resume, heldAs] of this.#held) {
      if (name !== undefined && name !== heldAs) continue;
      this.#held.delete(resume);
      resume();
    }
  }

  timesHeard(text: string) {
    return this.heard.join('\n').split(text).length - 1;
  }

  close() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  /** Gives these as its next replies, in order, and then follows the cues again. */
  answerNext(...replies: (Reply | Failure | ((dialect: Dialect) => Reply))[]) {
    this.answer = (dialect) => {
      const reply = replies.shift();
      if (replies.length === 0) this.answer = undefined;
      return typeof reply === 'function' ? reply(dialect) : reply;
    };
  }

  /**
   * As `answerNext`, from the first request that offers this tool. Claude Code, Codex and Qwen Code begin a turn before
   * their MCP servers are up, so until then the model passes the time with calls that do nothing.
   */
  answerOnceOffered(tool: string, ...replies: Parameters<ScriptedModel['answerNext']>) {
    let requests = 0;
    this.answer = (dialect) => {
      const { tools } = JSON.parse(this.lastRequest);
      // Each has a name of its own, or the agent would take them for a loop.
      if (!JSON.stringify(tools ?? []).includes(`${tool}"`))
        return sleep(IDLE_REPLY_MS, { calls: [{ name: `no_such_tool_${requests++}`, input: {} }] });
      this.answerNext(...replies);
      return this.answer(dialect);
    };
  }

  #pause(name: string) {
    return new Promise<void>((resume) => this.#held.set(resume, name));
  }

  async #answer(request: IncomingMessage, response: ServerResponse) {
    const dialect = DIALECTS.find(({ path }) => request.url?.split('?')[0]?.endsWith(path));
    if (!dialect) return response.writeHead(404).end('{}');
    const body = (await json(request)) as ModelRequest;
    if (dialect.isAside(body)) {
      if (this.holdAsidesAbout && JSON.stringify(body).includes(this.holdAsidesAbout)) await this.#pause('aside');
      const aside = this.answerAside?.(JSON.stringify(body)) ?? '{"title":"Scripted"}';
      return send(response, dialect, typeof aside === 'string' ? { text: [aside] } : aside);
    }

    const said = newlySaid(dialect.conversation?.(body) ?? body.messages ?? body.input ?? []);
    this.heard.push(...said);
    this.lastRequest = JSON.stringify(body);
    this.lastModel = body.model ?? /models\/(.*):/.exec(request.url)?.[1];
    const set = await this.answer?.(dialect);
    if (set) return 'status' in set ? fail(response, dialect, set) : send(response, dialect, set, this.report);
    const [cue, held, script = 'say', argument = ''] = [...(said.at(-1) ?? '').matchAll(CUE)].at(-1) ?? [];
    const pause = () => this.#pause(argument);
    if (held) await pause();
    if (!cue && this.holdUncued) {
      const released = this.#pause(this.holdUncued);
      this.holdUncued = null;
      await released;
    }
    const turn = { request: JSON.stringify(body), recital: this.recital, pause };
    const play = SCRIPTS[script];
    if (play) return send(response, dialect, play(dialect, argument, turn), this.report);
    // No agent retries this status for long.
    return fail(response, dialect, {
      status: 401,
      error: { type: 'authentication_error', message: 'The script says that the API key is wrong.' },
    });
  }
}

function fail(response: ServerResponse, dialect: Dialect, { status, headers, error }: Failure) {
  return response
    .writeHead(status, { 'content-type': 'application/json', ...headers })
    .end(JSON.stringify(dialect.error?.(status, error.message) ?? { type: 'error', error }));
}

async function send(response: ServerResponse, dialect: Dialect, reply: Reply, { tokens, headers } = SLIGHT) {
  response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
  for await (const event of dialect.stream(reply, tokens)) response.write(event);
  return response.end();
}

async function* pausing(pause: () => Promise<void>) {
  yield 'Here is the first part.\n\nNow a pause.\n\n';
  await pause();
  yield 'Here is the rest.';
}

/** The user's texts since the model last spoke. */
function newlySaid(conversation: Message[]) {
  const modelSpoke = conversation.findLastIndex(({ role, type }) => role === 'assistant' || type?.endsWith('_call'));
  return conversation
    .slice(modelSpoke + 1)
    .filter(({ role }) => role === 'user')
    .flatMap(({ content = [] }) => (typeof content === 'string' ? content : content.flatMap(({ text }) => text ?? [])))
    .filter((text) => !INJECTED.test(text));
}
