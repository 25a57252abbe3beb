/** What Interlock's own additions to a pane call: an agent's hooks, and the wrapper of an agent that is typed into a shell. */
import { z } from 'zod';
import { quoteForSh } from '../../../shared/shell-words.ts';
import type { Pane } from '../../agents/pane.ts';
import type { Registry } from '../../agents/registry.ts';
import type { TurnStarts } from '../../review/turn-starts.ts';
import type { Caller } from '../../rights/caller.ts';
import { abridgedJson } from '../abridged-json.ts';
import { using } from '../operation.ts';

const { operation } = using<{ agents: Registry; turnStarts: TurnStarts }>();

const Launch = z.object({ command: z.array(z.string()).readonly(), env: z.record(z.string(), z.string()) });

export const HOOKS = {
  'hooks.report': operation({
    summary:
      "Report one of the calling pane's own hooks. The body is the agent's payload, and the reply is the hook's answer",
    access: 'pane',
    http: {
      routes: ['POST /v1/hooks/:profile'],
      readsAnySize: true,
      read: async (request) => ({
        // The pane must hear of a payload that is not even JSON, since its hooks can then no longer be believed.
        payload: await abridgedJson(request).catch(() => null),
        launch: new URL(request.url).searchParams.get('run') ?? undefined,
      }),
    },
    input: z.object({
      profile: z.string(),
      payload: z.unknown(),
      launch: z.string().optional().describe('Which of the agents that were typed into the shell it is from'),
    }),
    output: z.custom<object>(),
    handle: ({ agents, turnStarts }, { profile, payload, launch }, { caller, signal }) => {
      const pane = paneOf(caller, agents);
      // The hook counts at once, and only its reply waits, so that no tool changes a file before it is recorded.
      const recording = turnStarts.underWay(pane.id);
      const reply = pane.hook(profile, payload, signal, launch);
      return recording ? Promise.all([reply, recording]).then(([answer]) => answer) : reply;
    },
  }),
  'shell.adopt': operation({
    summary: "Track an agent that was typed into the calling pane's shell. The reply says how to start it",
    access: 'pane',
    // resources/shell/wrapper has only sh and curl, so it sends fields that end in NUL, and is answered in sh.
    http: {
      routes: ['POST /v1/shell/adopt'],
      read: async (request) => typedCommandIn(await request.text()),
      write: inSh,
    },
    input: Launch.extend({ pid: z.int().positive(), cwd: z.string().startsWith('/') }),
    output: Launch,
    handle: ({ agents }, typed, { caller }) => paneOf(caller, agents).adopt(typed),
  }),
};

function paneOf(caller: Caller, agents: Registry): Pane {
  return agents.get(caller.role === 'pane' ? caller.paneId : '');
}

/** The process id, the folder, the number of words in the command, those words, and then the environment. */
function typedCommandIn(body: string): object {
  const [pid, cwd, count, ...rest] = body.split('\0').slice(0, -1);
  const words = Number(count);
  const env = Object.fromEntries(
    rest
      .slice(words)
      .filter((entry) => entry.includes('='))
      .map((entry) => entry.split(/=(.*)/s, 2)),
  );
  return { pid: Number(pid), cwd, command: words > 0 ? rest.slice(0, words) : undefined, env };
}

function inSh({ command, env }: z.infer<typeof Launch>): string {
  const exports = Object.entries(env).map(([name, value]) => `export ${quoteForSh(`${name}=${value}`)}`);
  return [...exports, `set -- ${command.map(quoteForSh).join(' ')}`].join('\n');
}
