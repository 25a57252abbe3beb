/** The OpenAPI document, made from the same table and schemas that serve the requests. */
import { z } from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { ErrorReply } from './errors.ts';
import { pathsOf, type Route } from './route.ts';

const RIGHTS = { any: 'Any token.', operator: "The operator's token only.", pane: "A pane's own token only." };
const PARAMETER = /:(\w+)/g;
const AGENT_HEADER = {
  name: 'Interlock-Agent',
  in: 'header',
  description: "An agent's id or name. Without it: the pane token's own agent, else the only one.",
  schema: { type: 'string' },
};

export function openApiDocument(routes: readonly Route[]): object {
  const paths: Record<string, object> = {
    '/health': {
      get: { summary: 'Whether Interlock is up', security: [], responses: { 200: { description: 'It is.' } } },
    },
  };
  for (const route of routes) {
    for (const path of pathsOf(route)) {
      const template = path.replace(PARAMETER, '{$1}');
      paths[template] = { ...paths[template], [route.method.toLowerCase()]: operation(route, path) };
    }
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Interlock gateway', version: manifest.version, description: manifest.description },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: { Refusal: { description: 'Refused. `detail.detail` says why.', ...json(ErrorReply, 'output') } },
    },
  };
}

function operation({ summary, access, body, reply, status = 200, path: fullPath }: Route, path: string): object {
  const inPath = Array.from(path.matchAll(PARAMETER), ([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  return {
    summary,
    description: RIGHTS[access],
    parameters: path === fullPath ? inPath : [...inPath, AGENT_HEADER],
    ...(body && { requestBody: { required: !body.safeParse({}).success, ...json(body, 'input') } }),
    responses: {
      [status]: { description: 'Done.', ...(reply && json(reply, 'output')) },
      default: { $ref: '#/components/responses/Refusal' },
    },
  };
}

function json(type: z.ZodType, io: 'input' | 'output'): object {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(type, {
    io,
    unrepresentable: 'any',
    // Later releases add fields to replies, and a generated client must go on working.
    override: ({ jsonSchema }) => {
      if (io === 'output' && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
    },
  });
  return { content: { 'application/json': { schema } } };
}
