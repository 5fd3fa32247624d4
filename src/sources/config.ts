import { z } from 'zod';
import { describeIssues, SitegraphError } from '../contracts/failure.js';
import { Form } from '../contracts/form.js';
import { JsonObjectSchema } from '../contracts/json.js';
import { Selector, type SelectorInput, toSelector } from '../contracts/selector.js';

// A site file is run without a type check, so all that the types promise is checked again here.

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 } as const;
const DURATION = /^(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)$/;
const DURATION_FIX = "Write it as '30s', '5m', '1h' or '7d'";

const duration = z
  .union([z.number().min(0), z.string().regex(DURATION, DURATION_FIX)], DURATION_FIX)
  .transform((value) => {
    const [, amount = value, unit = 's'] = DURATION.exec(String(value)) ?? [];
    return Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS];
  });

export const Name = z
  .string()
  .regex(/^(?!__)[A-Za-z_]\w*$/, 'A name has only letters, digits and _, and no digit first');
const fields = z.record(z.string(), z.custom<z.ZodType>());
const code = z.custom<(...parameters: never[]) => unknown>(
  (value) => typeof value === 'function',
  'Expected a function',
);
const selector = z.preprocess((value) => value && toSelector(value as SelectorInput), Selector);
/** A Date or an undefined in an example becomes what JSON makes of it. */
const example = z.preprocess((value) => value && JSON.parse(JSON.stringify(value)), JsonObjectSchema);

const accepts =
  (make: (value: string) => unknown) =>
  (value: string): boolean => {
    try {
      return Boolean(make(value));
    } catch {
      return false;
    }
  };

const Ways = z.strictObject({
  description: z.string().optional(),
  url: z.string().optional(),
  auth: z.boolean().optional(),
  ttl: duration.optional(),
  api: code.optional(),
  read: z.record(z.string(), selector).optional(),
  render: z.boolean().optional(),
  examples: z.array(example).optional(),
  objective: z.string().optional(),
});

const Interface = z.strictObject({
  kind: z.literal('interface'),
  name: Name,
  description: z.string().optional(),
  fields,
});

export const EntityOptions = Ways.extend({
  fields,
  key: z.string().optional(),
  implements: z.preprocess((value) => [value ?? []].flat(), z.array(Interface)).optional(),
  batch: code.optional(),
});
export const OneOptions = Ways.extend({ input: fields.optional(), form: Form.optional() });
export const ListOptions = OneOptions.extend({
  rows: z.string().optional(),
  next: selector.optional(),
  on: z.record(z.string(), z.record(z.string(), z.string())).optional(),
});
export const ActionOptions = OneOptions.omit({ ttl: true, render: true, examples: true }).extend({
  output: fields.optional(),
});

export type OperationOptions = z.output<typeof ListOptions> & Pick<z.output<typeof EntityOptions>, 'batch'>;

const Entity = z.looseObject({ kind: z.literal('entity', 'Make it with entity()'), name: Name, config: z.unknown() });
export type Entity = z.output<typeof Entity>;

const operation = (kinds: string[], error: string) =>
  z.object({ kind: z.enum(kinds, error), target: z.unknown().optional(), config: z.unknown() }, error);

const text = z.string().optional();
const LoginOptions = z.strictObject({
  url: z.string(),
  signedIn: z.string(),
  open: text,
  username: text,
  password: text,
  code: text,
  submit: text,
  check: text,
  render: z.boolean().optional(),
});

export const SourceOptions = z.strictObject({
  name: Name,
  description: z.string().optional(),
  origin: z.url({ protocol: /^https?$/, error: "Write it as 'https://example.com'" }),
  hosts: z.array(z.string()).default([]),
  headers: z.record(z.string(), z.string()).default({}),
  robots: z.boolean().default(true),
  ttl: duration.default(5 * UNIT_MS.m),
  rate: z.number().min(0).optional(),
  fetchRate: z.number().min(0).optional(),
  concurrency: z.int().min(1).optional(),
  locale: z.string().refine(accepts(Intl.getCanonicalLocales), "Write a language tag, such as 'de-DE'").optional(),
  timezone: z
    .string()
    .refine(
      accepts((timeZone) => new Intl.DateTimeFormat('en', { timeZone })),
      "Write a zone, such as 'Europe/Berlin'",
    )
    .optional(),
  currency: z
    .string()
    .regex(/^[A-Z]{3}$/, "Write an ISO code, such as 'EUR'")
    .optional(),
  login: LoginOptions.optional(),
  entities: z
    .array(z.custom<Entity>((value) => Entity.safeParse(value).success, 'Make it with entity(name, …)'))
    .default([]),
  queries: z.record(z.string(), operation(['one', 'list'], 'Make it with one() or list()')).default({}),
  mutations: z.record(z.string(), operation(['action'], 'Make it with action()')).default({}),
  extend: code.optional(),
});
export type SourceOptions = z.output<typeof SourceOptions>;

export function isEntity(value: unknown): value is Entity {
  return Entity.safeParse(value).success;
}

/** A fault in a site file. `where` is the path to it, such as `books.Book.read.title`. */
export function fault(where: string, cause: string, fix?: string): SitegraphError {
  return new SitegraphError('BAD_INPUT', `${where}: ${cause}`, { hint: fix });
}

export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown, where: string): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const unknownOption = parsed.error.issues.some(({ code, path }) => code === 'unrecognized_keys' && !path.length);
  const fix =
    unknownOption && schema instanceof z.ZodObject
      ? `The options are ${Object.keys(schema.shape).join(', ')}.`
      : undefined;
  throw fault(where, `${describeIssues(parsed.error)}.`, fix);
}
