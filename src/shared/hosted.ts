/**
 * Marks the fields that name something on one machine: the ids that operations take, and paths. On their way from another
 * machine they get its host's name, and that name takes each later call back there. So nothing that a far core says can
 * pass for a pane or a folder of this machine.
 */
import { z } from 'zod';

const MARKED = z.registry<{ isHosted: true }>();

export function hosted(schema: z.ZodString): z.ZodString {
  return schema.clone().register(MARKED, { isHosted: true });
}

export const Hosted = hosted(z.string());

/** A copy of the value, with each field that its schema marks changed. What does not fit the schema is left as it is. */
export function mapHosted(schema: z.core.$ZodType, value: unknown, change: (name: string) => string): unknown {
  if (typeof value === 'string' && MARKED.get(schema)) return change(value);
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault) {
    return mapHosted(schema.unwrap(), value, change);
  }
  if (typeof value !== 'object' || value === null) return value;
  if (schema instanceof z.ZodArray && Array.isArray(value)) {
    return value.map((item) => mapHosted(schema.element, item, change));
  }
  if (schema instanceof z.ZodUnion) {
    const fitting = schema.options.find((option) => z.safeParse(option, value).success);
    return fitting ? mapHosted(fitting, value, change) : value;
  }
  if (!(schema instanceof z.ZodObject)) return value;
  const copy: Record<string, unknown> = { ...value };
  for (const [key, field] of Object.entries(schema.shape))
    if (key in copy) copy[key] = mapHosted(field, copy[key], change);
  return copy;
}
