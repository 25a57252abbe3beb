/** A schema in words: its type in a phrase, and its fields as a table. */
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { code, either, link, sentences, table } from './markdown.ts';

export type Schema = z.core.JSONSchema.JSONSchema;
export type Side = 'input' | 'output';

/** Objects that are described once, under a heading of this name, and linked to wherever their fields appear. */
export type Shapes = Record<string, Schema>;

export function schemaOf(type: z.ZodType, io: Side): Schema {
  return z.toJSONSchema(type, { io, unrepresentable: 'any' });
}

export function fieldsOf({ properties = {} }: Schema): [string, Schema][] {
  return Object.entries(properties) as [string, Schema][];
}

export function without(schema: Schema, names: string[]): Schema {
  return { ...schema, properties: Object.fromEntries(fieldsOf(schema).filter(([name]) => !names.includes(name))) };
}

export function typeOf(schema: Schema, shapes: Shapes): string {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return either(choices.flatMap((choice) => valuesOf(choice) ?? typeOf(choice, shapes)));
  if (Array.isArray(schema.type)) return either(schema.type.map((type) => typeOf({ ...schema, type }, shapes)));
  const values = valuesOf(schema);
  if (values) return either(values);
  if (schema.type === 'array') return `list of ${innerType(schema.items as Schema, shapes)}`;
  if (schema.type !== 'object') return `${schema.type ?? 'any JSON'}${limitsOf(schema)}`;
  const shape = shapeOf(schema, shapes);
  if (shape) return link(shape);
  return schema.properties ? 'object' : `map of names to ${innerType(schema.additionalProperties as Schema, shapes)}`;
}

/** The name of the shape that this object is. */
export function shapeOf(schema: Schema, shapes: Shapes): string | undefined {
  return Object.keys(shapes).find((name) => isDeepStrictEqual(shapes[name]?.properties, schema.properties));
}

export function fieldTable(heading: string, schema: Schema, side: Side, shapes: Shapes = {}): string {
  return table([heading, 'Type', 'Default', 'Meaning'], rowsOf(schema, side, shapes, ''));
}

/** The fields of an object inside another follow it, as `outer.inner`, unless it is a shape. */
function rowsOf(schema: Schema, side: Side, shapes: Shapes, prefix: string): string[][] {
  return fieldsOf(schema).flatMap(([name, field]) => {
    const isRequired = schema.required?.includes(name);
    const path = prefix + name;
    const inner = objectsIn(field, path)
      .filter(([object]) => !shapeOf(object, shapes))
      .flatMap(([object, at]) => rowsOf(object, side, shapes, `${at}.`));
    const mark = side === 'input' ? isRequired && ' (required)' : !isRequired && ' (optional)';
    const initial = side === 'input' && 'default' in field && !field.properties && code(JSON.stringify(field.default));
    const row = [code(path) + (mark || ''), typeOf(field, shapes), initial || '', sentences(descriptionOf(field))];
    // The row of a plain object would say no more than the rows of its fields do.
    const isPlain = field.properties && !field.description && (isRequired || side === 'input');
    return isPlain && inner.length > 0 ? inner : [row, ...inner];
  });
}

function objectsIn(schema: Schema, path: string): [Schema, string][] {
  if (schema.properties) return [[schema, path]];
  if (schema.items) return objectsIn(schema.items as Schema, `${path}[]`);
  if (schema.additionalProperties) return objectsIn(schema.additionalProperties as Schema, `${path}.NAME`);
  return (schema.anyOf ?? []).flatMap((choice) => objectsIn(choice, path));
}

function valuesOf(schema: Schema): string[] | undefined {
  return ('const' in schema ? [schema.const] : schema.enum)?.map((value) => code(String(value)));
}

function descriptionOf({ description, anyOf }: Schema): string | undefined {
  return description ?? anyOf?.[0]?.description;
}

function innerType(schema: Schema, shapes: Shapes): string {
  const type = typeOf(schema, shapes);
  return schema.anyOf ? `(${type})` : type.replace(/^(string|object)/, '$1s');
}

function limitsOf({ minimum, maximum, minLength, maxLength }: Schema): string {
  // Zod bounds every integer by the largest safe one, which tells a reader nothing.
  const [least, most] = [minimum ?? minLength, maximum ?? maxLength].map((limit) =>
    limit === undefined || Math.abs(limit) === Number.MAX_SAFE_INTEGER ? '' : limit.toLocaleString('en-US'),
  );
  if (most) return ` (${least || 'up'} to ${most}${maxLength ? ' characters' : ''})`;
  if (minLength === 1) return ' (not empty)';
  return least ? ` (from ${least})` : '';
}
