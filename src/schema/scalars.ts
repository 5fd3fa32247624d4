import { GraphQLError } from 'graphql';
import { z } from 'zod';
import type { Json } from '../contracts/json.js';
import type { Builder } from './builder.js';

const same = <Value>(value: Value): Value => value;

function parser<Value>(schema: z.ZodType<Value>, expected: string): (value: unknown) => Value {
  return (value) => {
    const parsed = schema.safeParse(value);
    if (parsed.success) return parsed.data;
    throw new GraphQLError(`Expected ${expected}, and got ${JSON.stringify(value)}.`, {
      extensions: { code: 'BAD_INPUT' },
    });
  };
}

export function declareScalars(builder: Builder): void {
  builder.scalarType('JSON', {
    description: 'Any JSON value.',
    serialize: same,
    // A literal's objects have no prototype, which other code would trip over.
    parseValue: (value) => structuredClone(value) as Json,
  });
  builder.scalarType('URL', {
    description: 'An absolute address.',
    serialize: same,
    parseValue: parser(z.url(), 'a whole address such as "https://example.com/"'),
  });
  builder.scalarType('Date', {
    description: 'A day, as YYYY-MM-DD.',
    serialize: same,
    parseValue: parser(z.iso.date(), 'a date such as "2026-05-31"'),
  });
  builder.scalarType('DateTime', {
    description: 'A time in ISO 8601. It has no zone only when neither the page nor the source gives one.',
    serialize: (value) => (typeof value === 'string' ? value : new Date(value).toISOString()),
    parseValue: parser(z.iso.datetime({ offset: true, local: true }), 'a time such as "2026-05-31T09:30:00Z"'),
  });
  builder.scalarType('SafeInt', {
    description: "A whole number of up to 53 bits. GraphQL's Int stops at 32.",
    serialize: same,
    parseValue: parser(z.int(), 'a whole number'),
  });
}
