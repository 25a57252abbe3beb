/** The other end of resources/shell/wrapper, which has only sh and curl: fields in, ended by NUL, and sh out. */
import { z } from 'zod';
import { validated } from '../../../shared/refusal.ts';
import { quoteForSh } from '../../../shared/shell-words.ts';
import type { TypedCommand } from '../../agents/occupants.ts';
import { type Route, route } from '../route.ts';

const Head = z.object({
  pid: z.coerce.number().int().positive(),
  cwd: z.string().startsWith('/'),
  words: z.coerce.number().int().positive(),
});

export const shellRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/v1/shell/adopt',
    summary: "Track an agent that was typed into the calling pane's shell; the reply says how to start it",
    access: 'pane',
    handle: async ({ agents, caller, http }) => {
      const typed = typedCommand(await http.req.text());
      const { command, env } = agents.get(caller.role === 'pane' ? caller.paneId : '').adopt(typed);
      const exports = Object.entries(env).map(([name, value]) => `export ${quoteForSh(`${name}=${value}`)}`);
      return http.text([...exports, `set -- ${command.map(quoteForSh).join(' ')}`].join('\n'));
    },
  }),
];

/** The process id, the folder, the number of words in the command, those words, and then the environment. */
function typedCommand(body: string): TypedCommand {
  const [pid, cwd, words, ...rest] = body.split('\0').slice(0, -1);
  const head = validated(Head, { pid, cwd, words });
  const env = Object.fromEntries(rest.slice(head.words).map((entry) => entry.split(/=(.*)/s, 2)));
  return { pid: head.pid, cwd: head.cwd, command: rest.slice(0, head.words), env };
}
