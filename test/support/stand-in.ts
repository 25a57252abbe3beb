/** A stand-in for Claude Code on a real PTY. It records the exact bytes that it reads, and does what its test says. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import type { Gateway } from './gateway.ts';

const COLS = 80;
const FOCUS_REPORT = '\x1b[I';
const RULE = '─'.repeat(COLS);
// A paste that is still arriving matches nothing, and so waits for its end.
const KEY = /^(?:\x1b\[200~(?<paste>.*?)\x1b\[201~|\x1b\[(?:[A-Z]|3~)|[^\x1b]|\x1b$)/s;

export const pasted = (text: string) => `\x1b[200~${text}\x1b[201~`;

export const permissionDialog = (command: string) => [
  RULE,
  ' Bash command',
  '╌'.repeat(COLS),
  ` ${command}`,
  '╌'.repeat(COLS),
  ' Do you want to proceed?',
  ' \x1b7❯ 1. Yes',
  '   2. Yes, and don’t ask again',
  '   3. No',
  '',
  ' tab to amend · esc to cancel\x1b8',
];

export type StandIn = Awaited<ReturnType<typeof startStandIn>>;

export async function startStandIn(
  gateway: Gateway,
  { hooks = true, rule = RULE, name = undefined as string | undefined, draws = true, wrapper = [] as string[] } = {},
) {
  const path = join(gateway.home, `${randomUUID().slice(0, 8)}.sock`);
  const server = createServer().listen(path);
  const connection = once(server, 'connection');
  const agent = await gateway.launch({
    name,
    profile: 'claude',
    command: [...wrapper, process.execPath, join(import.meta.dirname, 'relay.mjs')],
    env: { RELAY_SOCKET: path, ELECTRON_RUN_AS_NODE: '1' },
    cols: COLS,
    rows: 30,
  });
  const [socket] = (await connection) as [Socket];
  server.close();
  socket.setEncoding('utf8').on('error', () => {});
  const token = (await once(socket, 'data'))[0].trim();

  let bytes = '';
  let unread = '';
  let turns = 0;
  let asksCounted: Promise<unknown> = Promise.resolve();
  const self = {
    ...agent,
    token,
    socket,
    composer: '',
    transcript: [] as string[],
    queue: [] as string[],
    working: false,
    /** Rows that replace the composer. */
    overlay: null as string[] | null,
    /** The prompts that it has taken. */
    taken: [] as string[],

    onPaste: async (text: string): Promise<unknown> => self.draw({ composer: self.composer + text }),
    onEnter: (): Promise<unknown> => self.takePrompt(),
    onKey: (key: string): void => {
      if (self.overlay) return;
      self.draw({ composer: key === '\x15' ? self.composer.replace(/\n?[^\n]*$/, '') : self.composer + key });
    },

    /** Starts a turn, or queues the prompt behind the one that runs. */
    async takePrompt() {
      const prompt = self.composer;
      self.taken.push(prompt);
      if (!self.working) turns++;
      await self.hook('UserPromptSubmit', { prompt });
      if (self.working) self.draw({ composer: '', queue: [...self.queue, prompt] });
      else self.draw({ composer: '', working: true, transcript: [...self.transcript, `❯ ${firstLine(prompt)}`, ''] });
    },
    async finish(reply = 'Done.', fields = {}) {
      await self.hook('Stop', { last_assistant_message: reply, ...fields });
      self.draw({ working: false, transcript: [...self.transcript, `● ${reply}`, ''] });
    },
    /** Posts a hook, and gives its reply. */
    async hook(hook_event_name: string, fields = {}, signal?: AbortSignal) {
      if (!hooks) return {};
      const body = JSON.stringify({ session_id: 'session', prompt_id: `turn-${turns}`, hook_event_name, ...fields });
      const headers = { authorization: `Bearer ${token}` };
      return (await fetch(`${gateway.url}/v1/hooks/claude`, { method: 'POST', headers, body, signal })).json();
    },
    /** Posts a permission hook. Returns once it counts, with its reply still to come. */
    async ask(command: string, fields = {}, signal?: AbortSignal) {
      const reply = self.hook('PermissionRequest', { tool_name: 'Bash', tool_input: { command }, ...fields }, signal);
      reply.catch(() => {});
      const counted = agent.until(async () => (await agent.decisions()).find(({ detail }) => detail.includes(command)));
      asksCounted = Promise.allSettled([asksCounted, counted]);
      return { decision: await counted, reply };
    },
    /** Waits for `ask` to have seen its decision, which an answer could otherwise close between two of its looks. */
    async answer(decision: { id: string }, optionId: string) {
      await asksCounted;
      return agent.answer(decision, optionId);
    },
    draw(changes = {}) {
      Object.assign(self, changes);
      const draft = self.composer.length > 800 ? ['[Pasted text #1]'] : self.composer.split('\n').flatMap(wrapped);
      const queue = self.queue.flatMap((text) => [`❯ ${firstLine(text)}`, '  ⎿  Queued · ctrl+x ctrl+s to send now']);
      const composer = [rule, ...draft.map((line, row) => `${row ? ' ' : '❯'}\u00a0${line}`.replace(/^ \u00a0/, '  '))];
      const rows = self.overlay ?? [
        ...composer.slice(0, -1),
        `${composer.at(-1)}\x1b7`,
        rule,
        '  ? for shortcuts\x1b8',
      ];
      const title = `\x1b]0;${self.working && !self.overlay ? '◐' : '✳'} Stand-in\x07`;
      const screen = [...self.transcript.slice(-12), ...queue, '', ...rows].join('\r\n');
      socket.write(`\x1b[?2026h\x1b[?2004h${title}\x1b[H\x1b[2J${screen}\x1b[?2026l`);
    },
    /** Every byte that has been written to it so far. Input is ordered, so a marker behind them proves that is all. */
    async received() {
      const markers = bytes.split(FOCUS_REPORT).length;
      await agent.type(FOCUS_REPORT);
      await agent.until(() => bytes.split(FOCUS_REPORT).length > markers);
      return bytes.replaceAll(FOCUS_REPORT, '');
    },
  };

  /** A test may end, and its gateway with it, while the stand-in is still in a call that a key has set off. */
  async function react(reaction: () => unknown) {
    try {
      await reaction();
    } catch (error) {
      if (socket.readable) throw error;
    }
  }

  socket.on('data', (data: string) => {
    bytes += data;
    unread += data;
    for (let key = KEY.exec(unread); key; key = KEY.exec(unread)) {
      const [pressed, paste] = [key[0], key.groups?.paste];
      unread = unread.slice(pressed.length);
      if (paste !== undefined) void react(() => self.onPaste(paste));
      else if (pressed === '\r') void react(() => self.onEnter());
      else if (!pressed.startsWith('\x1b')) void react(() => self.onKey(pressed));
    }
  });

  await self.hook('SessionStart', { source: 'startup' });
  if (!draws) return self;
  self.draw();
  await agent.ready();
  return self;
}

function wrapped(line: string) {
  return line.match(new RegExp(`.{1,${COLS - 3}}`, 'gsu')) ?? [''];
}

function firstLine(text: string) {
  return text.split('\n')[0]?.slice(0, 60);
}
