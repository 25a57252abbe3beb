/** The pages for the table of operations, and for the MCP tools that call them. */

import type { z } from 'zod';
import { TOOLS } from '../../src/cli/mcp/tools.ts';
import type { Entry } from '../../src/main/api/operation.ts';
import { TABLE } from '../../src/main/api/table/index.ts';
import { BY_NAME, routesOf } from '../../src/main/gateway/routes.ts';
import { AgentSpec, AgentView } from '../../src/shared/agents.ts';
import { Decision } from '../../src/shared/decisions.ts';
import { Layout } from '../../src/shared/layout.ts';
import { MessageView, NotifierView } from '../../src/shared/mail.ts';
import { PromptDraft, Receipt } from '../../src/shared/palette.ts';
import { SubmissionView } from '../../src/shared/prompts.ts';
import { RecipeView, RunView } from '../../src/shared/recipes.ts';
import { ReminderSpec, ReminderView } from '../../src/shared/reminders.ts';
import { QueueView, RequestView } from '../../src/shared/requests.ts';
import { AgentState } from '../../src/shared/state.ts';
import { TaskView } from '../../src/shared/tasks.ts';
import { CommandRun, WorktreeView } from '../../src/shared/worktrees.ts';
import { fieldsOf, fieldTable, type Shapes, type Side, schemaOf, shapeOf, typeOf, without } from './fields.ts';
import { code, link, sentences, table } from './markdown.ts';

/** Each section has the operations whose names start with one of its words. */
const SECTIONS: Record<string, string[]> = {
  Agents: ['agents', 'overview', 'profiles', 'editor'],
  'Prompts and decisions': ['prompts', 'keys', 'submissions', 'decisions'],
  'Writing a prompt': ['files', 'attachments', 'savedPrompts'],
  'The queue': ['requests', 'queue'],
  Reminders: ['reminders'],
  Mail: ['mail', 'notifier'],
  Tasks: ['tasks'],
  Worktrees: ['worktrees', 'attempts'],
  Reviews: ['reviews', 'comments'],
  Recipes: ['recipes', 'runs'],
  History: ['closed', 'history'],
  Events: ['events', 'unread', 'notices'],
  Terminals: ['terminal'],
  'What the window keeps': ['palette', 'replies', 'layout', 'folders', 'settings'],
  'Other machines': ['hosts'],
  'The core': ['core'],
  Hooks: ['hooks', 'shell'],
};

const NAMED: Record<string, [z.ZodType, Side]> = {
  Pane: [AgentView, 'output'],
  Worktree: [WorktreeView, 'output'],
  'Command run': [CommandRun, 'output'],
  State: [AgentState, 'output'],
  Decision: [Decision, 'output'],
  Submission: [SubmissionView, 'output'],
  Queue: [QueueView, 'output'],
  Request: [RequestView, 'output'],
  'New reminder': [ReminderSpec, 'input'],
  Reminder: [ReminderView, 'output'],
  Message: [MessageView, 'output'],
  Notifier: [NotifierView, 'output'],
  'New agent': [AgentSpec, 'input'],
  Task: [TaskView, 'output'],
  Recipe: [RecipeView, 'output'],
  Run: [RunView, 'output'],
  Draft: [PromptDraft, 'output'],
  Receipt: [Receipt, 'output'],
  Layout: [Layout, 'output'],
};

const ACCESS = { any: '', operator: "Needs the **operator's** token", pane: "Needs a **pane's** token" };
const PARAMETER = /:(\w+)/g;

export function routesPage(): string[] {
  // The table has the waits in a part of their own, and here each reads best at the end of its section.
  const entries = Object.entries<Entry>(TABLE).sort(([, a], [, b]) => Number('limit' in a) - Number('limit' in b));
  const isServed = ([, entry]: [string, Entry]): boolean => 'handle' in entry || entry.http !== undefined;
  const sections = Map.groupBy(entries.filter(isServed), ([name]) => sectionOf(name));
  const streams = entries.filter((entry) => !isServed(entry));
  return [
    '# Routes',
    'Every operation of the gateway. [The gateway](../topics/gateway.md) explains tokens, errors and the event log.',
    `- \`{agent}\` is an agent's name or id. The other input fields go in the JSON body, or in the query of a \`GET\`.
- Every operation is also served [by its name](../topics/gateway.md#calling-an-operation-by-name), as \`POST /v1/operations/{name}\`.
- Any token will do, unless the operation says otherwise. A pane's token has [fewer rights](../concepts/security.md#the-gateway).
- Where no reply is given, it is \`{"status": "ok"}\`. Later releases may add fields to a reply.`,
    [...Object.keys(SECTIONS), 'Shapes', "The window's streams"].map((title) => link(title)).join(' · '),
    ...Object.keys(SECTIONS).flatMap((title) => [`## ${title}`, ...(sections.get(title) ?? []).flatMap(operation)]),
    '## Shapes',
    ...Object.entries(NAMED).flatMap(([name, [type, side]]) => [
      `### ${name}`,
      fieldTable('Field', schemaOf(type, side), side, shapesFor(side)),
    ]),
    "## The window's streams",
    "These have no route. Only the window's own connection can follow them.",
    table(
      ['Stream', 'Sends'],
      streams.map(([name, { summary }]) => [code(name), sentences(summary)]),
    ),
  ];
}

export function toolsPage(): string[] {
  return [
    '# MCP tools',
    'Every tool of `interlock mcp`, with the description that an agent is given. [MCP server](../topics/mcp.md) says how an agent gets them, and which run unasked.',
    ...Object.entries(TOOLS).flatMap(([name, { description, input, readOnly }]) => [
      `## ${code(name)}`,
      sentences(description, readOnly && 'Read-only'),
      fieldTable('Input', schemaOf(input, 'input'), 'input'),
    ]),
  ];
}

function sectionOf(name: string): string {
  const [word = ''] = name.split('.');
  const title = Object.keys(SECTIONS).find((each) => SECTIONS[each]?.includes(word));
  if (!title) throw new Error(`Add "${word}" to SECTIONS in scripts/reference/routes.ts.`);
  return title;
}

function shapesFor(side: Side): Shapes {
  return Object.fromEntries(Object.entries(NAMED).map(([name, [type]]) => [name, schemaOf(type, side)]));
}

function operation([name, entry]: [string, Entry]): string[] {
  const routes = routesOf({ [name]: entry }).filter(({ impliesAgent }) => !impliesAgent);
  const [route] = routes;
  const [heading = code(`POST ${BY_NAME.replace(':name', name)}`), ...others] = routes.map(({ method, path }) =>
    code(`${method} ${path.replace(PARAMETER, '{$1}')}`),
  );
  const about = sentences(
    entry.summary,
    ACCESS[entry.access],
    ...others.map((other) => `Also served as ${other}`),
    route?.status && `Replies with ${route.status}`,
    entry.limit && `It counts towards the limit of ${entry.limit.count} ${entry.limit.of}`,
    route && 'handle' in entry && `Operation ${code(name)}`,
  );
  if (!('handle' in entry)) return [`### ${heading}`, about];

  const inPath = route?.read ? [] : Array.from(route?.path.matchAll(PARAMETER) ?? [], ([, field = '']) => field);
  return [
    `### ${heading}`,
    about,
    route?.read ? 'The route has a format of its own. These are the fields of a call by name.' : '',
    ...described('Input', entry.input, 'input', inPath),
    ...(entry.output ? described('Reply', entry.output, 'output') : []),
  ];
}

/** In one line where that says everything, and otherwise as a table. */
function described(heading: string, type: z.ZodType, side: Side, omitted: string[] = []): string[] {
  const shapes = shapesFor(side);
  const whole = schemaOf(type, side);
  return (whole.oneOf ?? [whole]).map((choice, index) => {
    const schema = without(choice, omitted);
    const shape = shapeOf(schema, shapes);
    if (shape) return `${heading}: ${link(shape)}.`;
    const [[name, field] = [], ...more] = fieldsOf(schema);
    const isBrief = name && field && more.length === 0 && side === 'output' && !field.description;
    const phrase = isBrief && typeOf(field, shapes);
    if (phrase && !phrase.includes('object')) return `${heading}: ${code(`{${name}}`)}, a ${phrase}.`;
    return fieldTable(index === 0 ? heading : `Or this ${heading.toLowerCase()}`, schema, side, shapes);
  });
}
