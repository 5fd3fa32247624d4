import { z } from 'zod';
import { filterEntries, type JsonObject } from '../../contracts/json.js';
import type { ToolSpec } from '../../contracts/model.js';

/** A tool as the loop knows it, built in or not. What `run` returns or throws is the model's next observation. */
export interface Verb<Input extends z.ZodType = z.ZodType> {
  name: string;
  description: string;
  input: Input;
  run(input: z.output<Input>): Promise<string>;
}

export function verb<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape>>) => Promise<string>,
): Verb {
  return { name, description, input: z.object(shape), run };
}

/** Providers take only objects, so any other schema travels as the property `value`. */
export function specOf({ name, description, input }: Omit<Verb, 'run'>): ToolSpec {
  const { $schema: _, ...parameters } = z.toJSONSchema(boxed(input), { io: 'input', unrepresentable: 'any' });
  return { name, description, parameters: parameters as JsonObject };
}

/** Checks a call's arguments. A null for something that may only be left out counts as left out. */
export function parseArguments(input: z.ZodType, given: unknown): z.ZodSafeParseResult<unknown> {
  if (!(input instanceof z.ZodObject)) return input.safeParse((Object(given) as { value?: unknown }).value ?? given);
  const parsed = input.safeParse(given);
  if (parsed.success || typeof given !== 'object' || !given) return parsed;
  const lenient = input.safeParse(filterEntries({ ...given }, (value) => value !== null));
  return lenient.success ? lenient : parsed;
}

function boxed(schema: z.ZodType): z.ZodType {
  return schema instanceof z.ZodObject ? schema : z.object({ value: schema });
}

export function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}… (${text.length - length} more characters)` : text;
}
