/** Showing a pane's terminal, and the user's own keyboard in it. */

import { z } from 'zod';
import { Columns, Rows } from '../../../shared/agents.ts';
import type { Clock } from '../../../shared/clock.ts';
import type { Registry } from '../../agents/registry.ts';
import { assumeScheme } from '../../terminal/colours.ts';
import { Feed } from '../../terminal/feed.ts';
import { Agent, using } from '../operation.ts';

const { operation, stream } = using<{ agents: Registry; clock: Clock; feeds: Map<string, Feed> }>();

const Viewer = z.object({ viewer: z.uuid().describe('Made up by the caller, for one view of one terminal') });
const Size = { cols: Columns, rows: Rows };

export const TERMINALS = {
  'terminal.follow': stream({
    summary: "A terminal's output for one view, which is sent nothing while it is hidden, as it is at first",
    access: 'operator',
    input: Agent.extend(Viewer.shape),
    item: z.string(),
    open: ({ agents, clock, feeds }, { agent, viewer }, send, { signal }) => {
      const feed: Feed = new Feed(agents.get(agent).terminal, (data) => send(data, () => feed.acknowledge()), clock);
      feeds.set(viewer, feed);
      signal.addEventListener('abort', () => {
        feed.dispose();
        feeds.delete(viewer);
      });
    },
  }),
  'terminal.show': operation({
    summary: 'Show a view at this size. One that was hidden goes on from where it was',
    access: 'operator',
    input: Viewer.extend(Size),
    handle: ({ feeds }, { viewer, cols, rows }) => feeds.get(viewer)?.show(cols, rows),
  }),
  'terminal.hide': operation({
    summary: 'Send a view nothing until it is shown again',
    access: 'operator',
    input: Viewer,
    handle: ({ feeds }, { viewer }) => feeds.get(viewer)?.hide(),
  }),
  'terminal.resize': operation({
    summary: 'Resize a terminal',
    access: 'operator',
    input: Agent.extend(Size),
    handle: ({ agents }, { agent, cols, rows }) => agents.get(agent).terminal.resize(cols, rows),
  }),
  'terminal.type': operation({
    summary: "Type on the user's own keyboard, past the interlock",
    access: 'operator',
    http: 'POST /v1/agents/:agent/input',
    input: Agent.extend({
      data: z.string(),
      binary: z.boolean().optional().describe('Each character is one byte, as in some mouse reports'),
    }),
    handle: ({ agents }, { agent, data, binary }) =>
      agents.get(agent).terminal.type(binary ? Buffer.from(data, 'latin1') : data),
  }),
  'terminal.newline': operation({
    summary: "Type the agent's key for a new line, as the user's Shift+Enter does",
    access: 'operator',
    input: Agent,
    handle: ({ agents }, { agent }) => agents.get(agent).typeNewline(),
  }),
  'terminal.clear': operation({
    summary: "Drop a terminal's scrollback",
    access: 'operator',
    input: Agent,
    handle: ({ agents }, { agent }) => agents.get(agent).terminal.clear(),
  }),
  'terminal.scheme': operation({
    summary: 'Say what programs that ask for the colours are told, by a core that has no window of its own',
    access: 'operator',
    input: z.object({ scheme: z.enum(['dark', 'light']) }),
    handle: (_, { scheme }) => assumeScheme(scheme),
  }),
  'terminal.busy': operation({
    summary: 'Whether a pane without an agent holds more than a shell at its prompt',
    access: 'operator',
    input: Agent,
    output: z.object({ busy: z.boolean() }),
    handle: ({ agents }, { agent }) => {
      const { isOwnShell, terminal } = agents.get(agent);
      const group = terminal.foregroundGroup();
      return { busy: group !== null && (!isOwnShell || group !== terminal.pid) };
    },
  }),
};
