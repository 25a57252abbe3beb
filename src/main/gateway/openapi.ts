/** The OpenAPI document, made from the same table and schemas that serve the requests. */
import { z } from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import type { Entry } from '../api/operation.ts';
import { ErrorReply } from './errors.ts';
import { BY_NAME, type Route, routesOf, takesBody } from './routes.ts';

type Schema = z.core.JSONSchema.JSONSchema;

const RIGHTS = { any: 'Any token.', operator: "The operator's token only.", pane: "A pane's own token only." };
const PARAMETER = /:(\w+)/g;
const AGENT_HEADER = {
  name: 'Interlock-Agent',
  in: 'header',
  description: "An agent's id or name. Without it: the pane token's own agent, else the only one.",
  schema: { type: 'string' },
};
const DONE = { 200: { description: 'Done.' } };

export function openApiDocument(table: Record<string, Entry>): object {
  const paths: Record<string, object> = {
    '/health': { get: { summary: 'Whether Interlock is up', security: [], responses: DONE } },
    '/v1/openapi.json': { get: { summary: 'This document', responses: DONE } },
  };
  const byName = Object.entries(table).flatMap(([name, entry]) =>
    'handle' in entry ? { name, entry, method: 'POST', path: BY_NAME.replace(':name', name), impliesAgent: false } : [],
  );
  for (const route of [...routesOf(table), ...byName]) {
    const template = route.path.replace(PARAMETER, '{$1}');
    paths[template] = { ...paths[template], [route.method.toLowerCase()]: describe(route) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Interlock gateway', version: manifest.version, description: manifest.description },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: {
        Refusal: { description: 'Refused. `detail.detail` says why.', ...json(schemaOf(ErrorReply, 'output')) },
      },
    },
  };
}

function describe(route: Route): object {
  const { entry, method, path, impliesAgent, read, write, status } = route;
  const inPath = Array.from(path.matchAll(PARAMETER), ([, name = '']) => name);
  const rest = read ? {} : without(schemaOf(entry.input, 'input'), impliesAgent ? [...inPath, 'agent'] : inPath);
  const fields = Object.entries(rest.properties ?? {});
  const hasBody = !read && takesBody(route);
  const output = 'handle' in entry && !write && entry.output;
  return {
    summary: entry.summary,
    description: RIGHTS[entry.access],
    parameters: [
      ...inPath.map((name) => ({ name, in: 'path', required: true, schema: { type: 'string' } })),
      ...(method === 'GET' ? fields.map(([name, schema]) => ({ name, in: 'query', schema })) : []),
      ...(impliesAgent ? [AGENT_HEADER] : []),
    ],
    ...(hasBody && { requestBody: { required: Boolean(rest.oneOf || rest.required?.length), ...json(rest) } }),
    responses: {
      [status ?? 200]: { description: 'Done.', ...(output && json(schemaOf(output, 'output'))) },
      default: { $ref: '#/components/responses/Refusal' },
    },
  };
}

/** The schema of an object, or of a choice between objects, less these fields. */
function without({ properties = {}, required = [], oneOf, ...schema }: Schema, names: string[]): Schema {
  if (oneOf) return { ...schema, oneOf: oneOf.map((choice) => without(choice, names)) };
  return {
    ...schema,
    properties: Object.fromEntries(Object.entries(properties).filter(([name]) => !names.includes(name))),
    required: required.filter((name) => !names.includes(name)),
  };
}

function schemaOf(type: z.ZodType, io: 'input' | 'output'): Schema {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(type, {
    io,
    unrepresentable: 'any',
    // Later releases add fields to replies, and a generated client must go on working.
    override: ({ jsonSchema }) => {
      if (io === 'output' && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
    },
  });
  return schema;
}

function json(schema: Schema): object {
  return { content: { 'application/json': { schema } } };
}
